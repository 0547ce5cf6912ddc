#include "cmd/study/state.h"

#include <sys/stat.h>
#include <unistd.h>

#include "libio/document.h"
#include "libio/hash.h"
#include "libio/index-file.h"

#define CURRENT "current.index"
#define CORPUS_PREFIX "corpus-"

/* Of the files' bytes before they were scanned. */
static uint64_t scanned_digest;

static char *state_path(const LtConfig *config, const char *name)
{
	g_autofree char *relative = g_build_filename("state", name, NULL);
	return lt_config_path(config, relative);
}

/* Bytes, and not times, so that a copy of a study, or a file that is written anew, is known again. */
static uint64_t digest_of_file(const struct lt_file *file, uint64_t seed)
{
	enum { BLOCK_BYTES = 128 << 10 };
	if (!lt_file_can_reread(file) && access(file->name, F_OK) == 0)
		lt_die(
		    "%s: a study reads its files again and again, so this must be a plain file", file->name);
	int fd = lt_file_open(file, NULL);
	g_autofree char *block = g_malloc(BLOCK_BYTES);
	gssize length = -1;
	while (fd >= 0 && (length = lt_read_fully(fd, block, BLOCK_BYTES)) > 0)
		seed = XXH3_64bits_withSeed(block, (size_t)length, seed);
	if (length < 0)
		lt_die("%s: %s", file->name, g_strerror(errno));
	close(fd);
	return seed + 1;
}

static uint64_t digest_of_files(const LtPredictions *predictions)
{
	const GPtrArray *files = predictions->options->files;
	const char *items = predictions->config->items_file;
	uint64_t digest = items && predictions->fields->len
	    ? digest_of_file(&(struct lt_file){ (char *)items, -1, -1 }, 0)
	    : 0;
	for (guint i = 0; i < files->len; i++)
		digest = digest_of_file(files->pdata[i], digest);
	return digest;
}

/* All that shapes an index, but for the files' bytes. */
static json_t *setup_of(const LtPredictions *predictions, const char *const *corpora)
{
	const struct lt_options *options = predictions->options;
	json_t *schemas = json_array(), *sources = json_array(), *columns = json_array();
	for (guint s = 0; s < predictions->config->schemas->len; s++) {
		const struct lt_schema *schema =
		    &g_array_index(predictions->config->schemas, struct lt_schema, s);
		/* A judge settles the tolerance of the sampled side's scheme, which has no bearing on an
		 * index. */
		json_array_append_new(schemas,
		    json_pack("[s, o, o, s?]", schema->scheme->name,
		        lt_scheme_to_json(lt_side_scheme(predictions, s, LT_GAINED)),
		        lt_json_strings(schema->cascade), corpora[s]));
	}
	for (guint i = 0; i < options->files->len; i++)
		json_array_append_new(sources,
		    json_pack("s?",
		        g_hash_table_lookup(
		            predictions->source_of, ((struct lt_file *)options->files->pdata[i])->name)));
	for (enum lt_role role = 0; role < LT_GROUP; role++)
		json_array_append_new(columns, json_pack("s?", predictions->config->naming.name[role]));
	return json_pack("{s:s, s:o, s:o, s:o, s:o, s:s?, s:b}", "version", LT_VERSION, "schemas", schemas,
	    "sources", sources, "columns", columns, "fields", lt_json_strings(predictions->fields),
	    "encoding", options->encoding, "whole_rows", options->needs_fields);
}

static GArray *columns_in(const json_t *stored)
{
	GArray *columns = g_array_new(FALSE, FALSE, sizeof(struct lt_column));
	LT_EACH (column, stored)
		g_array_append_val(columns,
		    ((struct lt_column){ lt_text_of(g_intern_string(lt_get_string(column, "name"))),
		        (enum lt_role)MIN(lt_get_count(column, "role"), LT_UNNAMED), false }));
	return columns;
}

bool lt_state_load(LtPredictions *predictions, const char *const *corpora)
{
	bool trusted = predictions->options->scanned;
	g_autofree char *path = state_path(predictions->config, CURRENT);
	g_autoptr(LtIndex) index = lt_predictions_empty_index(predictions);
	json_auto_t *setup = setup_of(predictions, corpora),
	            *files = trusted ? NULL : lt_json_digest(digest_of_files(predictions));
	if (!lt_index_map(index, path, !trusted, NULL) ||
	    !json_equal(setup, json_object_get(index->about, "setup")) ||
	    (files && !json_equal(files, json_object_get(index->about, "files"))))
		return false;
	GArray *columns = columns_in(json_object_get(index->about, "columns"));
	lt_predictions_adopt(predictions, g_steal_pointer(&index), columns);
	return true;
}

bool lt_corpus_is_stored(const LtConfig *config, const char *name)
{
	g_autofree char *path = state_path(config, name);
	return access(path, F_OK) == 0;
}

static LtIndex *load_corpus(const LtPredictions *predictions, const char *name, GPtrArray *any_scheme)
{
	g_autofree char *path = state_path(predictions->config, name);
	LtIndex *index = lt_index_new(any_scheme, NULL);
	GError *error = NULL;
	if (!lt_index_map(index, path, true, &error))
		lt_die(
		    "%s: this index of the corpus that was sampled cannot be read; restore it, or else remove it, which takes fresh draws if the predictions have changed",
		    path);
	return index;
}

void lt_state_scan(LtPredictions *predictions, const char *const *corpora, const LtKeymap *keep)
{
	guint schemas = predictions->config->schemas->len;
	g_autoptr(GPtrArray) any_scheme = g_ptr_array_new_with_free_func((GDestroyNotify)lt_scheme_free);
	g_ptr_array_add(any_scheme, lt_scheme_new(NULL));
	g_autoptr(GHashTable) loaded =
	    g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)lt_index_free);
	g_autofree const LtIndex **sampled = g_new0(const LtIndex *, schemas);
	for (guint s = 0; s < schemas; s++) {
		if (!corpora[s] || !lt_corpus_is_stored(predictions->config, corpora[s]))
			continue;
		if (!g_hash_table_contains(loaded, corpora[s]))
			g_hash_table_insert(
			    loaded, (char *)corpora[s], load_corpus(predictions, corpora[s], any_scheme));
		sampled[s] = g_hash_table_lookup(loaded, corpora[s]);
	}
	scanned_digest = digest_of_files(predictions);
	lt_predictions_scan(predictions, sampled, keep);
}

static void store(const LtPredictions *predictions, const char *name)
{
	g_autofree char *path = state_path(predictions->config, name);
	LtOutput *output = lt_begin_output(path);
	LT_TRY(lt_index_store(predictions->index, output, &error));
	lt_end_output(output);
}

void lt_state_store(const LtPredictions *predictions, const char *const *corpora)
{
	json_t *columns = json_array();
	for (guint i = 0; i < predictions->columns->len; i++) {
		const struct lt_column *column = &g_array_index(predictions->columns, struct lt_column, i);
		json_array_append_new(
		    columns, json_pack("{s:s, s:i}", "name", column->name.at, "role", (int)column->role));
	}
	json_decref(predictions->index->about);
	predictions->index->about = json_pack("{s:o, s:o, s:o}", "files", lt_json_digest(scanned_digest),
	    "setup", setup_of(predictions, corpora), "columns", columns);
	store(predictions, CURRENT);
}

char *lt_corpus_name(const LtPredictions *predictions)
{
	uint64_t digest = 0;
	for (guint i = 0; i < predictions->index->streams->len; i++) {
		const struct lt_stream *stream = predictions->index->streams->pdata[i];
		digest = lt_order(lt_order(digest + stream->tally.digest[0], stream->schema), stream->source);
	}
	return g_strdup_printf(CORPUS_PREFIX "%016" G_GINT64_MODIFIER "x.index", digest);
}

void lt_store_corpus(const LtPredictions *predictions, const char *name)
{
	if (!lt_corpus_is_stored(predictions->config, name))
		store(predictions, name);
}

void lt_state_prune(const LtConfig *config, GHashTable *names)
{
	g_autofree char *folder = lt_config_path(config, "state");
	g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
	for (const char *name; listing && (name = g_dir_read_name(listing));) {
		g_autofree char *path = state_path(config, name);
		if (g_str_has_prefix(name, CORPUS_PREFIX) && g_str_has_suffix(name, ".index") &&
		    !g_hash_table_contains(names, name))
			unlink(path);
	}
}
