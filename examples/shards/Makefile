# The main job on a synthetic corpus in shards, three ways: `make -j`, `make parallel` and `make slurm`.
# All give what one run on the whole corpus would; lt-scan(1) explains the steps. The lt-* programs must be on PATH.
.DELETE_ON_ERROR:
# The programs leave an unchanged output untouched, and make goes by its time: hence the touch.

SHARDS := 8
ROWS := 10000
NUMBERS := $(shell seq $(SHARDS))
PARTS := $(NUMBERS:%=out/parts/%.csv.gz)
INDEXES := $(NUMBERS:%=out/make/%.index)
SHORTLISTS := $(NUMBERS:%=out/make/%.shortlist.csv)
EXPORTS := $(NUMBERS:%=out/make/%.labels.csv.gz)

show: out/make/result.jsonl $(EXPORTS)
	@echo; lt-cert-report $<; echo
	@echo "The data are synthetic. The final table is in $(CURDIR)/out/make/*.labels.csv.gz"

out/make/%.index: out/parts/%.csv.gz | out/make
	lt-scan $< -o $@ && touch $@

out/make/%.shortlist.csv: out/parts/%.csv.gz | out/make
	lt-sample --shortlist -n 600 --seed 7 $< -o $@ && touch $@

out/make/blank.csv: $(INDEXES) $(SHORTLISTS)
	lt-sample --merge -n 600 --seed 7 $^ -o $@ && touch $@

# In a real study, people fill in the label column.
out/make/sample.csv: out/make/blank.csv
	awk -f synthesize.awk $< >$@

out/make/result.jsonl: out/make/sample.csv $(INDEXES)
	lt-certify --error 0.05 --contract accuracy --labels $< $(INDEXES) >$@
	lt-ppi --contract topics --labels $< $(INDEXES) >>$@

out/make/manifest: out/make/sample.csv $(INDEXES)
	lt-scan --manifest --labels $< $(INDEXES) -o $@ && touch $@

out/make/%.labels.csv.gz: out/parts/%.csv.gz out/make/manifest out/make/result.jsonl
	lt-export --manifest out/make/manifest --result out/make/result.jsonl --labels out/make/sample.csv $< -o $@ && touch $@

parallel slurm: $(PARTS)
	./$@.sh $(SHARDS)
	@echo "The data are synthetic. The final table is in $(CURDIR)/out/$@/*.labels.csv.gz"

$(PARTS): out/parts/%.csv.gz: synthesize.awk | out/parts
	@LC_ALL=C awk -v shard=$* -v rows=$(ROWS) -f $< >$(basename $@) && gzip -1nf $(basename $@)

out/parts out/make:
	@mkdir -p $@

.PHONY: show parallel slurm
