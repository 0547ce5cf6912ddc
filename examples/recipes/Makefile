# A build that needs a study's labels. It stops unless every contract is met, and its work is done again only
# when the labels change, since a run with nothing new touches no file.
STUDY = reviews
.DELETE_ON_ERROR:

# Put your own step here. The label of an item that is still pending is empty.
train.csv: $(STUDY)/out/labels.csv.gz
	gzip -dc $< >$@

$(STUDY)/out/labels.csv.gz: FORCE
	lt-study run $(STUDY)
	lt-study status --check $(STUDY)

.PRECIOUS: $(STUDY)/out/labels.csv.gz
FORCE:
