/* Chat completions, bare or as lines of a batch's output or error file. The shapes are those of the types in
 * github.com/openai/openai-python. */
#include <math.h>

#include "libio/import/importer.h"

/* The bytes of a reply that are the answer. */
struct span {
	size_t start, end;
};

static const struct span whole_reply = { 0, SIZE_MAX };

static bool read_id(struct lt_worker *worker, struct lt_value line, struct lt_cell *id, GError **error)
{
	const char *key = lt_id_key(worker->asked, "custom_id");
	struct lt_value value = lt_value_find(line, key);
	*id =
	    lt_worker_name(worker, value.in ? value : lt_value_find(lt_value_member(line, "metadata"), key));
	return id->type != LT_ABSENT ||
	    lt_refuse(worker, line, error,
	        "expected an object with the item's id in '%s'; name another key with --column id=KEY", key);
}

/* Notes the cause if the request has failed. */
static bool has_failed(struct lt_worker *worker, struct lt_value line, struct lt_value body)
{
	struct lt_value failure = lt_value_member(line, "error"),
	                status = lt_value_member(lt_value_member(line, "response"), "status_code");
	failure = lt_value_is_null(failure) ? lt_value_member(body, "error") : failure;
	double code;
	if (lt_value_is_null(failure) &&
	    (lt_value_is_null(status) || (lt_parse_number(lt_value_raw(status), &code) && code == 200)))
		return false;
	struct lt_text cause = lt_worker_name(worker, lt_value_member(failure, "code")).text;
	cause = cause.length ? cause : lt_worker_name(worker, status).text;
	lt_note_on(worker, "a request failed with %s, so its row has no label",
	    cause.length ? cause : lt_text_of("error"));
	return true;
}

/* Models wrap JSON in prose and in Markdown's fences, so this takes the outermost braces. */
static struct lt_cell keyed_answer(struct lt_worker *worker, struct lt_text reply, struct span *span)
{
	const char *start = memchr(reply.at, '{', reply.length), *end = memrchr(reply.at, '}', reply.length);
	struct lt_value object = LT_NO_VALUE;
	if (start && end > start)
		(void)lt_parse_value(
		    &worker->inner, (struct lt_text){ start, (size_t)(end + 1 - start) }, &object);
	struct lt_value answer = lt_value_find(object, worker->asked->answer_key);
	if (!answer.in)
		return lt_no_cell;
	span->start = (size_t)(lt_value_raw(answer).at - reply.at);
	span->end = span->start + lt_value_raw(answer).length;
	return lt_worker_cell(worker, answer);
}

/* A token may be part of a character, and then only its bytes tell its length. */
static size_t token_length(struct lt_worker *worker, struct lt_value token)
{
	struct lt_value bytes = lt_value_member(token, "bytes");
	return lt_value_is(bytes, LT_JSON_ARRAY)
	    ? lt_value_size(bytes)
	    : lt_worker_cell(worker, lt_value_member(token, "token")).text.length;
}

/* Gives NaN if the tokens are absent, or end before the span does. */
static bool sum_logprobs(
    struct lt_worker *worker, struct lt_value tokens, struct span span, double *sum, GError **error)
{
	const double rounding = 1e-4;
	bool is_whole = span.end == whole_reply.end;
	size_t at = 0;
	*sum = 0;
	LT_EACH_CHILD (token, tokens) {
		struct lt_value value = lt_value_member(token, "logprob");
		double logprob = -INFINITY;
		if (!(lt_value_number(value, &logprob) || lt_value_says(value, "-Infinity")) ||
		    logprob > rounding)
			return lt_refuse(
			    worker, token, error, "a token's 'logprob' must be a number, at most 0");
		size_t start = at;
		at += is_whole ? 1 : token_length(worker, token);
		if (start < span.end && at > span.start)
			*sum += fmin(logprob, 0);
	}
	if (at < (is_whole ? 1 : span.end))
		*sum = NAN;
	return true;
}

static struct lt_cell read_answer(struct lt_worker *worker, struct lt_value choice, struct span *span)
{
	struct lt_value message = lt_value_member(choice, "message"),
	                finish = lt_value_member(choice, "finish_reason");
	if (lt_worker_name(worker, lt_value_member(message, "refusal")).text.length > 0 ||
	    lt_value_says(finish, "content_filter")) {
		lt_note(worker, "a request was refused or filtered, so its row has no label");
		return lt_no_cell;
	}
	struct lt_cell answer = lt_worker_cell(worker, lt_value_member(message, "content"));
	struct lt_value call =
	    lt_value_member(lt_value_first(lt_value_member(message, "tool_calls")), "function");
	if (call.in)
		answer = lt_worker_cell(worker, lt_value_member(call, "arguments"));
	if (worker->asked->answer_key)
		answer = keyed_answer(worker, answer.text, span);
	answer.text = lt_text_trim(answer.text);
	if (answer.text.length == 0) {
		lt_note(worker, "a reply holds no answer, so its row has no label");
		return lt_no_cell;
	}
	if (!worker->asked->answer_key && answer.text.at[0] == '{')
		lt_note(worker, "a reply is a JSON object; name the key of its label with --answer-key");
	if (lt_value_says(finish, "length"))
		lt_note(worker, "kept the answer of a reply that reached its limit of tokens");
	return answer;
}

static bool read_completion(
    struct lt_worker *worker, struct lt_value body, struct lt_cells *cells, GError **error)
{
	struct lt_value choices = lt_value_member(body, "choices"), choice = lt_value_first(choices);
	if (!lt_value_is(choices, LT_JSON_ARRAY) || (choice.in && !lt_value_member(choice, "message").in))
		return lt_refuse(worker, body, error,
		    "expected a chat completion, whose 'choices' each have a 'message'; of a batch, give the output and error files");
	if (lt_value_size(choices) > 1)
		lt_note(worker, "left out a completion's choices after the first");
	lt_note_when(LT_TELL_IF_SEVERAL, worker, "the models %s are written as one source",
	    lt_value_raw(lt_value_member(body, "model")));
	struct span span = whole_reply;
	if ((cells->of[LT_LABEL] = read_answer(worker, choice, &span)).type == LT_ABSENT)
		return true;
	/* Log-probabilities are of the content, never of a tool's arguments. */
	bool is_call = lt_value_size(lt_value_member(lt_value_member(choice, "message"), "tool_calls")) > 0;
	struct lt_value tokens = lt_value_member(lt_value_member(choice, "logprobs"), "content");
	double sum;
	if (!sum_logprobs(worker, is_call ? LT_NO_VALUE : tokens, span, &sum, error))
		return false;
	if (isnan(sum)) {
		lt_note(worker, "an answer has no log-probabilities, so its row has no confidence");
		return true;
	}
	GString *digits = g_string_append(lt_worker_string(worker), lt_format_number(lt_tidy(exp(sum))).text);
	cells->of[LT_CONFIDENCE] = (struct lt_cell){ lt_text_in(digits), LT_LITERAL };
	return true;
}

static bool convert(
    struct lt_worker *worker, const struct lt_record *record, struct lt_value line, GError **error)
{
	(void)record;
	struct lt_value response = lt_value_member(line, "response"),
	                body = lt_value_member(response, "body");
	body = body.in ? body : response.in ? response : line;
	struct lt_cells cells = lt_usual_cells(worker->asked);
	if (!read_id(worker, line, &cells.of[LT_ID], error) ||
	    !(has_failed(worker, line, body) || read_completion(worker, body, &cells, error)))
		return false;
	lt_put_cells(worker, &cells);
	return true;
}

bool lt_from_openai(struct lt_importer *importer, GError **error)
{
	importer->predicts = true;
	lt_choose_columns(importer, LT_JSONL, LT_HAS(LT_CONFIDENCE));
	return lt_begin_rows(importer, error) &&
	    lt_read_all_json(importer, &(struct lt_json_format){ { { "[", "" } }, convert, NULL }, error);
}
