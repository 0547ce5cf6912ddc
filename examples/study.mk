# What the example studies share. Each run starts afresh in out/, with the lt-* programs on PATH.
SEED = 1

certificate:
	@rm -rf out && mkdir -p out/study/labels && cp study.yaml out/study
	cd out && LC_ALL=C awk -v seed='$(SEED)' -f ../../random.awk -f ../synthesize.awk
	@../play.sh out/study out/answers.tsv
	lt-study verify out/study
	@echo && lt-cert-report --format text out/study/out/results.jsonl && echo
	@echo "The data are synthetic. The final table and the certificate are in $(CURDIR)/out/study/out"

.PHONY: certificate
