# The main job on synthetic data. The lt-* programs must be on PATH; `make demo` at the top sees to that.
.DELETE_ON_ERROR:

show: out/certificate.txt out/labels.csv.gz
	@echo; cat out/certificate.txt; echo
	@echo "The data are synthetic. The final table is $(CURDIR)/out/labels.csv.gz"

# In a real study, people fill in the label column. Here --answers plays them.
out/sample.csv: out/predictions.csv out/answers.csv
	lt-sample -n 400 --seed 7 --answers out/answers.csv out/predictions.csv -o $@

out/result.jsonl: out/sample.csv
	lt-certify --error 0.05 --contract accuracy --labels out/sample.csv out/predictions.csv -o $@

out/labels.csv.gz: out/result.jsonl
	lt-export --result out/result.jsonl --labels out/sample.csv out/predictions.csv -o $@

out/certificate.txt: out/result.jsonl
	lt-cert-report out/result.jsonl -o $@

# The same job as a study, from the first round to the last.
study: out/predictions.csv out/answers.csv
	rm -rf out/reviews
	lt-study init out/reviews --predictions out/predictions.csv --error 0.05 --seed 7
	@./play.sh out/reviews out/answers.csv
	lt-study verify out/reviews
	@echo "The data are synthetic. The final table is $(CURDIR)/out/reviews/out/labels.csv.gz"

out/predictions.csv out/answers.csv: synthesize.awk
	@mkdir -p out && rm -f out/sample.csv
	@LC_ALL=C awk -v table=$(basename $(@F)) -f synthesize.awk >$@

.PHONY: show study
