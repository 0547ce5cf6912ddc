#include "cmd/study/listing.h"

int main(int argc, char **argv)
{
	gboolean verify = FALSE;
	g_autofree char *hash = NULL;
	const GOptionEntry own[] = {
		LT_FLAG("verify", &verify, "Only verify, and list nothing"),
		LT_OPTION("restore", 0, &hash,
		    "Make a lost record again, given the latest certificate's hash", "HASH"),
		G_OPTION_ENTRY_NULL,
	};
	const struct lt_program program = {
		.operands = "LOG...",
		.summary = "Verify a log of looks, or the one in a study's folder, and list its entries.",
		.example = "lt-looks study/looks.log",
		.own = own,
	};
	const struct lt_options *options = lt_parse_options(&program, argc, argv);
	if ((verify || hash) && options->output)
		lt_die("--verify and --restore list nothing; leave out -o");
	if (hash && options->files->len > 1)
		lt_die("--restore takes one log, the one that the hash is from");
	if (hash) {
		g_autofree char *path = lt_log_named_by(options->files->pdata[0]);
		LT_TRY(lt_log_restore_record(path, hash, &error));
	}
	g_autoptr(GPtrArray) logs = lt_verified_logs(options);
	if (!verify && !hash)
		lt_list_logs(logs, options->output);
	return 0;
}
