#include "cmd/study/answer-files.h"

#include <dirent.h>

#include "cmd/study/ledger.h"

enum { MAX_DEPTH = 8 };

/* Spreadsheets keep a lock file beside an open one: .~lock.NAME#, or ~$NAME. Editors leave NAME~ and #NAME#.
 */
static int is_wanted(const struct dirent *entry)
{
	const char *name = entry->d_name;
	return name[0] != '.' && !g_str_has_prefix(name, "~$") && !strchr("~#", name[strlen(name) - 1]) &&
	    !g_str_equal(name, "Thumbs.db") && !g_str_equal(name, "desktop.ini");
}

/* Adds the folder's files to `names`, and its folders to `folders`. */
static void list_folder(const LtConfig *config, const char *folder, GPtrArray *names, GPtrArray *folders)
{
	g_autofree char *path = lt_config_path(config, folder);
	g_autofree struct dirent **entries = NULL;
	int count = scandir(path, &entries, is_wanted, versionsort);
	if (count < 0 && errno != ENOENT)
		lt_die("%s: %s", path, g_strerror(errno));
	for (int i = 0; i < count; i++) {
		g_autofree char *whole = g_build_filename(path, entries[i]->d_name, NULL);
		g_ptr_array_add(g_file_test(whole, G_FILE_TEST_IS_DIR) ? folders : names,
		    g_build_filename(folder, entries[i]->d_name, NULL));
		free(entries[i]);
	}
}

GPtrArray *lt_files_in(const LtConfig *config, const char *folder)
{
	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
	g_ptr_array_add(folders, g_strdup(folder));
	for (guint i = 0; i < folders->len; i++) {
		if (lt_count_byte(lt_text_of(folders->pdata[i]), '/') > MAX_DEPTH)
			lt_die("%s: folders lie deeper than the limit of %d; does a link lead back?",
			    (char *)folders->pdata[i], MAX_DEPTH);
		list_folder(config, folders->pdata[i], names, folders);
	}
	return names;
}

static void add_file(LtStudy *study, const char *name)
{
	g_autofree char *path = lt_config_path(study->config, name);
	if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
		lt_die("%s: a study reads its answers again and again, so this must be a plain file", path);
	lt_protect_input(study->options, path);
	g_ptr_array_add(study->options->label_files, lt_file_new(path));
}

static json_t *order_files(LtStudy *study)
{
	g_autoptr(GPtrArray) requests = lt_files_in(study->config, "requests"),
	                     labels = lt_files_in(study->config, "labels");
	for (guint i = 0; i < requests->len; i++)
		add_file(study, requests->pdata[i]);
	/* The log is UTF-8, and a file's name need not be. */
	g_autoptr(GHashTable) unread = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	for (guint i = 0; i < labels->len; i++)
		if (!g_hash_table_insert(unread, g_utf8_make_valid(labels->pdata[i], -1), labels->pdata[i]))
			lt_die("%s: the name is not UTF-8, and is too like another; rename the file",
			    (char *)labels->pdata[i]);
	for (size_t e = 0; e < lt_log_length(study->log); e++) {
		const json_t *files = json_object_get(lt_entry(study->log, e), "files");
		LT_EACH (file, files) {
			const char *name = json_is_string(file)
			    ? g_hash_table_lookup(unread, json_string_value(file))
			    : NULL;
			if (name && g_hash_table_remove(unread, json_string_value(file)))
				add_file(study, name);
		}
	}
	json_t *unseen = json_array();
	for (guint i = 0; i < labels->len; i++) {
		g_autofree char *name = g_utf8_make_valid(labels->pdata[i], -1);
		if (g_hash_table_contains(unread, name)) {
			add_file(study, labels->pdata[i]);
			json_array_append_new(unseen, json_string(name));
		}
	}
	return unseen;
}

static bool is_in_config(const LtStudy *study, const char *name)
{
	bool known = g_ptr_array_find_with_equal_func(study->config->unsupported, name, g_str_equal, NULL);
	for (guint s = 0; !known && s < study->config->schemas->len; s++)
		known = g_str_equal(
		    name, g_array_index(study->config->schemas, struct lt_schema, s).scheme->name);
	return known;
}

/* A new array of the schemas that have had a sample, and have no contract now. */
static GPtrArray *former_schemas(const LtStudy *study)
{
	GPtrArray *former = g_ptr_array_new();
	for (size_t e = 0; e < lt_log_length(study->log); e++) {
		const json_t *entry = lt_entry(study->log, e);
		const char *name = lt_get_string(entry, "schema");
		if (lt_member_is(entry, "event", "sample") && !lt_book_named(study, name))
			g_ptr_array_add(former, (char *)name);
	}
	return former;
}

/* Under a new name a schema would lose its answers and its looks, and be tested on the same draws again. */
void lt_refuse_renaming(const LtStudy *study, const struct lt_book *book)
{
	g_autoptr(GPtrArray) former = book->sample ? NULL : former_schemas(study);
	for (guint i = 0; i < lt_count_of(former); i++)
		if (!is_in_config(study, former->pdata[i]))
			lt_die(
			    "%s: the scheme %s is gone and %s is new, but answers and looks go by the name; set it back, or if these are two questions, keep both under annotation_schemes",
			    study->config->path, lt_q(former->pdata[i]), lt_q(book->name));
}

/* NULL for an answer to a schema that has no contract. */
static struct lt_book *book_of(const LtStudy *study, GPtrArray *former, const struct lt_response *row)
{
	if (!*row->schema && study->books->len + former->len > 1)
		lt_die(
		    "%s:%zu: the study has %sseveral schemas, and this label names none; add a schema column",
		    row->file, row->line, study->books->len > 1 ? "" : "had ");
	struct lt_book *book = *row->schema ? lt_book_named(study, row->schema) : study->books->pdata[0];
	if (!book && !is_in_config(study, row->schema) &&
	    !g_ptr_array_find_with_equal_func(former, row->schema, g_str_equal, NULL))
		lt_die("%s:%zu: %s has no schema %s", row->file, row->line, study->config->path,
		    lt_q(row->schema));
	return book;
}

json_t *lt_read_answer_files(LtStudy *study)
{
	json_t *unseen = order_files(study);
	/* The log knows each item's draw and half, whatever a spreadsheet has made of those columns. */
	struct lt_options options = *study->options;
	options.naming.name[LT_DRAW] = options.naming.name[LT_PI] = options.naming.name[LT_SPLIT_ROLE] = "";
	options.reads_folders = true;
	study->responses =
	    options.label_files->len ? lt_load_responses(&options, options.label_files) : lt_responses_new();
	const GArray *rows = study->responses->rows;
	const struct lt_response *lasting = study->rows = g_memdup2(rows->data, rows->len * sizeof *lasting);
	g_autoptr(GPtrArray) former = former_schemas(study);
	for (guint i = 0; i < rows->len; i++) {
		struct lt_book *book =
		    lasting[i].kind == LT_NO_LABEL ? NULL : book_of(study, former, &lasting[i]);
		if (book)
			lt_add_answer(&lt_case_for(book, lasting[i].key)->rows, &lasting[i]);
	}
	return unseen;
}
