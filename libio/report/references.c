/* The works that the methods paragraph may cite. */
#include "libio/report/methods.h"

static const struct {
	const char *cited_as, *entry;
} works[] = {
	{ "Angelopoulos et al., 2021",
	    "Angelopoulos, A. N., Bates, S., Candès, E. J., Jordan, M. I. and Lei, L. (2021). Learn then Test: Calibrating predictive algorithms to achieve risk control. arXiv:2110.01052." },
	{ "Angelopoulos et al., 2023",
	    "Angelopoulos, A. N., Duchi, J. C. and Zrnic, T. (2023). PPI++: Efficient prediction-powered inference. arXiv:2311.01453." },
	{ "Benjamini and Heller, 2008",
	    "Benjamini, Y. and Heller, R. (2008). Screening for partial conjunction hypotheses. Biometrics 64(4), 1215-1222." },
	{ "Benjamini and Yekutieli, 2001",
	    "Benjamini, Y. and Yekutieli, D. (2001). The control of the false discovery rate in multiple testing under dependency. Annals of Statistics 29(4), 1165-1188." },
	{ "Calderon et al., 2025",
	    "Calderon, N., Reichart, R. and Dror, R. (2025). The alternative annotator test for LLM-as-a-judge: How to statistically justify replacing human annotators with LLMs. Proceedings of the 63rd Annual Meeting of the Association for Computational Linguistics, 16051-16081." },
	{ "Dawid and Skene, 1979",
	    "Dawid, A. P. and Skene, A. M. (1979). Maximum likelihood estimation of observer error-rates using the EM algorithm. Applied Statistics 28(1), 20-28." },
	{ "Krippendorff, 2011",
	    "Krippendorff, K. (2011). Computing Krippendorff's alpha-reliability. University of Pennsylvania." },
	{ "Lin, 1991",
	    "Lin, J. (1991). Divergence measures based on the Shannon entropy. IEEE Transactions on Information Theory 37(1), 145-151." },
	{ "Müller and Schäfer, 2004",
	    "Müller, H.-H. and Schäfer, H. (2004). A general statistical principle for changing a design any time during the course of a trial. Statistics in Medicine 23(16), 2497-2508." },
	{ "Owen, 1988",
	    "Owen, A. B. (1988). Empirical likelihood ratio confidence intervals for a single functional. Biometrika 75(2), 237-249." },
	{ "Platt, 1999",
	    "Platt, J. (1999). Probabilistic outputs for support vector machines and comparisons to regularized likelihood methods. Advances in Large Margin Classifiers, 61-74. MIT Press." },
	{ "Särndal et al., 1992",
	    "Särndal, C.-E., Swensson, B. and Wretman, J. (1992). Model Assisted Survey Sampling. Springer." },
	{ "Ville, 1939", "Ville, J. (1939). Étude critique de la notion de collectif. Gauthier-Villars." },
	{ "Wiens, 2003",
	    "Wiens, B. L. (2003). A fixed sequence Bonferroni procedure for testing multiple endpoints. Pharmaceutical Statistics 2(3), 211-215." },
	{ "Wilson, 1927",
	    "Wilson, E. B. (1927). Probable inference, the law of succession, and statistical inference. Journal of the American Statistical Association 22(158), 209-212." },
	{ "Zadrozny and Elkan, 2002",
	    "Zadrozny, B. and Elkan, C. (2002). Transforming classifier scores into accurate multiclass probability estimates. Proceedings of the 8th ACM SIGKDD Conference, 694-699." },
};

void lt_append_references(GString *out, const char *paragraph)
{
	const char *heading = "\nReferences\n";
	for (size_t i = 0; i < G_N_ELEMENTS(works); i++) {
		if (!strstr(paragraph, works[i].cited_as))
			continue;
		g_string_append_printf(out, "%s\n%s\n", heading, works[i].entry);
		heading = "";
	}
}
