/* Structured labels, from their text to their loss. The table is from Shapely, Qhull and SciPy; the other
 * expected values are worked from the definitions. Labels here have ' for ". */
#include <math.h>

#include "libio/geos.h"
#include "libio/shapes.h"
#include "t/random.h"

struct loss_case {
	enum lt_family family;
	double loss;
	const char *a, *b;
};

#include "t/reference/shapes.inc"

static char *json_of(const char *label)
{
	return g_strdelimit(g_strdup(label), "'", '"');
}

static LtShapes *shapes_of(const char *label)
{
	g_autofree char *json = json_of(label);
	LtShapes *shapes = lt_shapes_new();
	lt_shapes_read(shapes, lt_text_of(json));
	return shapes;
}

static char *canonical_of(const char *label)
{
	g_autofree char *json = json_of(label);
	GString *out = g_string_new(NULL);
	lt_label_canonical(lt_text_of(json), false, out);
	return g_string_free(out, FALSE);
}

static double loss_of(enum lt_family family, const char *a, const char *b)
{
	g_autoptr(LtShapes) left = shapes_of(a), right = shapes_of(b);
	g_assert_cmpstr(left->fault->str, ==, "");
	g_assert_cmpstr(right->fault->str, ==, "");
	g_autofree struct lt_shape *first = lt_shapes_copy(left), *second = lt_shapes_copy(right);
	return lt_loss(&(struct lt_metric){ .family = family },
	    &(struct lt_value){ .shapes = first, .count = left->count },
	    &(struct lt_value){ .shapes = second, .count = right->count });
}

static void check_cases(const struct loss_case *cases, size_t count)
{
	for (const struct loss_case *c = cases; c < cases + count; c++) {
		double loss = loss_of(c->family, c->a, c->b);
		if (!(fabs(loss - c->loss) < 1e-12 && loss >= 0 && loss <= 1))
			g_error("%s against %s: %.17g, not %.17g", c->a, c->b, loss, c->loss);
		g_assert_cmpfloat(loss_of(c->family, c->b, c->a), ==, loss);
		g_assert_cmpfloat(loss_of(c->family, c->a, c->a), ==, 0);
		g_autofree char *a = canonical_of(c->a), *b = canonical_of(c->b), *again = canonical_of(a);
		g_assert_cmpstr(again, ==, a);
		g_assert_cmpfloat_with_epsilon(loss_of(c->family, a, b), loss, 1e-12);
		g_assert_cmpfloat_with_epsilon(loss_of(c->family, a, c->a), 0, 1e-12);
	}
}

static void test_reference(void)
{
	check_cases(loss_cases, G_N_ELEMENTS(loss_cases));
}

#define BOX(numbers) "{'label':'a','bbox':[" numbers "]}"
#define POLYGON(points) "{'label':'a','polygon':[" points "]}"
#define SPAN(start, end) "{'label':'a','start':" #start ",'end':" #end "}"
#define CUBOID(center, size, more) "{'label':'a','center':[" center "],'size':[" size "]" more "}"
#define STEP(step, label) "{'step':" #step ",'label':" label "}"
#define ONE(shape) "[" shape "]"
#define TWO(first, second) "[" first "," second "]"

static void test_worked(void)
{
	const struct loss_case cases[] = {
		{ LT_REGIONS, 0, "[]", "[]" },
		{ LT_REGIONS, 1, "[]", ONE(BOX("0,0,1,1")) },
		{ LT_REGIONS, 1, ONE(BOX("0,0,1,1")), ONE(BOX("1,0,1,1")) },
		{ LT_REGIONS, 0.5, ONE(BOX("0,0,4,4")), ONE(BOX("0,1,4,2")) },
		{ LT_REGIONS, 1, ONE(BOX("1,1,0,2")), ONE(BOX("0,0,4,4")) },
		{ LT_REGIONS, 0.5, TWO(BOX("1,1,0,0"), BOX("1,1,0,0")), ONE(BOX("1,1,0,0")) },
		{ LT_REGIONS, 0, ONE(BOX("0,0,2,2")), ONE(POLYGON("[0,0],[2,0],[2,2],[0,2]")) },
		{ LT_REGIONS, 0.5, ONE(BOX("0,0,2,2")), ONE(POLYGON("[1,0],[2,1],[1,2],[0,1]")) },
		{ LT_REGIONS, 1, ONE(POLYGON("[0,0],[2,0],[2,2]")), ONE(POLYGON("[0,0],[0,2],[2,2]")) },
		{ LT_REGIONS, 1, ONE(POLYGON("[0.1,0.3],[0.3,0.9],[0.2,0.6],[0.7,2.1]")),
		    ONE(BOX("0,0,2,2")) },
		{ LT_REGIONS, 1, ONE(POLYGON("[1,1],[1,1],[1,1]")), ONE(POLYGON("[1,1],[2,2],[1,1]")) },
		{ LT_SEGMENTS, 0.5, ONE(SPAN(0.1, 0.4)), ONE(SPAN(0.1, 0.7)) },
		/* Taking the best pair first would leave two shapes over. */
		{ LT_SEGMENTS, 1 - (0.6 + 0.5) / 2, TWO(SPAN(0, 10), SPAN(5, 10)),
		    TWO(SPAN(1, 11), SPAN(0, 6)) },
		/* One pair at 1 ties with two at 0.5. */
		{ LT_SEGMENTS, 0.5, TWO(SPAN(0, 2), SPAN(0, 1)), TWO(SPAN(0, 2), SPAN(1, 2)) },
		{ LT_OBJECTS3D, 0.75, ONE(CUBOID("0,0,0", "2,2,2", "")), ONE(CUBOID("0,0,0", "1,1,2", "")) },
		{ LT_OBJECTS3D, 1, ONE(CUBOID("0,0,0", "2,2,2", "")), ONE(CUBOID("2,0,0", "2,2,2", "")) },
		/* Two squares an eighth of a turn apart share a regular octagon. */
		{ LT_OBJECTS3D, 1 - sqrt(0.5), ONE(CUBOID("5e5,5e6,0", "2,2,2", "")),
		    ONE(CUBOID("5e5,5e6,0", "2,2,2", ",'yaw':0.7853981633974483")) },
		{ LT_OBJECTS3D, 0, ONE(CUBOID("0,0,0", "1,2,3", "")),
		    ONE(CUBOID("0,0,0", "2,3,1", ",'rotation':[0.5,0.5,0.5,0.5]")) },
		{ LT_TRACES, 0, "[]", "[]" },
		{ LT_TRACES, 1, "[]", ONE(STEP(0, "'ok'")) },
		{ LT_TRACES, 1, TWO(STEP(0, "'ok'"), STEP(1, "null")),
		    TWO(STEP(0, "null"), STEP(1, "'ok'")) },
		{ LT_TRACES, 0, TWO(STEP(0, "'ok'"), STEP(7, "'bad'")), ONE(STEP(7, "'bad'")) },
		{ LT_TRACES, 0.5, TWO(STEP(2, "'ok'"), STEP(10, "'bad'")),
		    TWO(STEP(10, "'ok'"), STEP(2, "'ok'")) },
	};
	check_cases(cases, G_N_ELEMENTS(cases));
}

static void test_one_label_many_spellings(void)
{
	static const char *const cases[][2] = {
		{ "[ {'bbox':[1.0,2e0,0.30e1,4],'score':NaN,'label':' a'}, {'label':'\\u0061','bbox':[-0.0,9,9,9]} ]",
		    TWO(BOX("0,9,9,9"), BOX("1,2,3,4")) },
		{ "[{'label':1.0,'end':2,'x':{'start':5},'start':1},{'label':'0','start':1,'end':2}]",
		    "[{'label':'0','start':1,'end':2},{'label':'1','start':1,'end':2}]" },
		{ "[{'label':'a','bbox':[0,0,2,2],'polygon':[[2,2],[2,0],[2,0],[0,0],[2,2]]}]",
		    ONE(POLYGON("[0,0],[2,0],[2,2]")) },
		{ "[{'type':'cuboid_3d','label':'a','coordinates':{'center':[1,2,3],'size':[4,5,6],'rotation':[0,0,0,-1]}}]",
		    ONE(CUBOID("1,2,3", "4,5,6", ",'rotation':[0,0,0,1]")) },
		{ "{'steps':[{'index':1,'reward':0},{'index':0,'reward':-1}],'mode':'per_step'}",
		    "[{'label':'-1','step':0},{'label':null,'step':1}]" },
		{ "{'steps':[{'step_index':0,'correctness':'correct','rationale':'x'},{'step_index':1,'correctness':null}]}",
		    "[{'label':'correct','step':0},{'label':null,'step':1}]" },
		{ "{'steps':[]}", "[]" },
		{ ONE(STEP(0, "null")), "" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *canonical = canonical_of(cases[i][0]), *want = json_of(cases[i][1]);
		g_assert_cmpstr(canonical, ==, want);
		g_autoptr(LtShapes) typed = shapes_of(cases[i][0]), plain = shapes_of(want);
		g_assert_true(!*want || lt_shapes_digest(typed) == lt_shapes_digest(plain));
	}
}

static void test_malformed(void)
{
	static const char *const cases[][2] = {
		{ ONE(POLYGON("[0,0],[2,2],[2,0],[0,2]")),
		    "shape 1 of the label: the polygon crosses or touches itself" },
		{ ONE(POLYGON("[0,0],[4,0],[4,4],[2,0],[0,4]")), "crosses or touches itself" },
		{ ONE(POLYGON("[0,0],[2,2]")), "three or more points" },
		{ ONE(POLYGON("0,0,2,2,2,0")), "three or more points" },
		{ TWO(SPAN(0, 1), SPAN(2, 1.5)),
		    "shape 2 of the label: its end, 1.5, is before its start, 2" },
		{ ONE(SPAN(NaN, 1)), "'start' must be a finite number up to 1e30, not 'NaN'" },
		{ ONE(SPAN(0, 1e999)), "'end' must be a finite number" },
		{ ONE(SPAN(0, '1')), "not the text '1'" },
		{ "[{'label':'a','start':0}]", "the key 'end' is missing" },
		{ "[{'start':0,'end':1}]", "the key 'label' is missing" },
		{ "[{'label':' ','start':0,'end':1}]", "its 'label' is empty" },
		{ "[{'label':NaN,'start':0,'end':1}]", "'label' must be a word" },
		{ "[{'label':'a','start':0,'end':1,'end':2}]", "the key 'end' comes twice" },
		{ TWO("{'label':'a'}", BOX("0,0,1,1")),
		    "shape 1 of the label: the key 'bbox' or 'polygon' is missing" },
		{ TWO(BOX("0,0,1,1"), "null"), "not a JSON object" },
		{ ONE(BOX("0,0,-1,1")), "negative width" },
		{ ONE(BOX("0,0,1")), "'bbox' must be [x, y, width, height]" },
		{ "[{'label':'a','bbox':[0,0,1,1],'rotation':30}]", "give its corners" },
		{ "[{'label':'a','bbox':[0,0,1", "not valid JSON" },
		{ ONE(CUBOID("0,0,0", "1,-1,1", "")), "negative size" },
		{ ONE(CUBOID("0,0,0", "1,1,1", ",'rotation':[0,0,0,0]")), "quaternion" },
		{ ONE(CUBOID("0,0,0", "1,1,1", ",'rotation':[0,0,0,1],'yaw':1")), "not both" },
		{ TWO(STEP(1, "'a'"), STEP(1.0, "'a'")), "step 1 twice" },
		{ ONE(STEP(0.5, "'a'")), "a whole number" },
		{ "[{'step':0}]", "the key 'label' is missing" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autoptr(LtShapes) shapes = shapes_of(cases[i][0]);
		if (shapes->kind != LT_STRUCTURE || !strstr(shapes->fault->str, cases[i][1]))
			g_error("%s: got '%s'", cases[i][0], shapes->fault->str);
	}
}

static void test_limits(void)
{
	for (int over = 0; over < 2; over++) {
		g_autoptr(GString) boxes = g_string_new("[" BOX("0,0,1,1")),
		                   polygon = g_string_new("[{'label':'a','polygon':[[0,0]");
		for (int i = 1; i < LT_MAX_SHAPES + over; i++)
			g_string_append(boxes, "," BOX("0,0,1,1"));
		for (int i = 1; i < LT_MAX_CORNERS + over; i++)
			g_string_append_printf(polygon, ",[%d,%d]", i, i * i);
		g_autoptr(LtShapes) many = shapes_of(g_string_append(boxes, "]")->str),
		                    one = shapes_of(g_string_append(polygon, "]}]")->str);
		g_assert_cmpstr(many->fault->str, ==,
		    over ? "the label has more shapes or steps than the limit of 5000" : "");
		g_assert_cmpstr(one->fault->str, ==,
		    over ? "shape 1 of the label: the polygon has more points than the limit of 10000" : "");
	}
}

/* A stored index holds canonical texts, and reads them as labels again. */
static void test_damaged_labels(void)
{
	static const char *const pieces[] = { "", "", "0", "-", ",", "[", "]", "{", "}", "'", "null", "e9",
		"[0,0]," };
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (int round = 0; round < 20000; round++) {
		g_autoptr(GString) text = g_string_new(ONE_OF(random, loss_cases).a);
		gssize at = (gssize)below(random, text->len);
		g_string_insert(
		    g_string_erase(text, at, (gssize)below(random, 2)), at, ONE_OF(random, pieces));
		g_autofree char *once = canonical_of(text->str), *twice = canonical_of(once);
		g_assert_cmpstr(twice, ==, once);
	}
}

static GEOSGeometry *no_intersection(
    GEOSContextHandle_t context, const GEOSGeometry *a, const GEOSGeometry *b)
{
	(void)context, (void)a, (void)b;
	return NULL;
}

static unsigned failures;

static void count_failure(void)
{
	failures++;
}

/* The medoid, the alt-test and the others add losses up, and leave a failure to the metric's owner. */
static void test_failure_is_reported(void)
{
	struct lt_geos failing = *lt_geos();
	failing.GEOSIntersection_r = no_intersection;
	const struct lt_shape triangle = { LT_POLYGON, 0, (const double[]){ 0, 0, 4, 0, 0, 4 }, 6, &failing },
	                      box = { LT_BOX, 0, (const double[]){ 0, 0, 3, 3 }, 4, NULL };
	const struct lt_value a = { .shapes = &triangle, .count = 1 }, b = { .shapes = &box, .count = 1 };
	const struct lt_metric metric = { .family = LT_REGIONS, .on_failure = count_failure };
	g_assert_true(lt_loss(&metric, &b, &b) == 0 && failures == 0);
	g_assert_true(isnan(lt_loss(&metric, &a, &b)) && failures == 1);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/shapes/reference", test_reference);
	g_test_add_func("/shapes/worked", test_worked);
	g_test_add_func("/shapes/one-label-many-spellings", test_one_label_many_spellings);
	g_test_add_func("/shapes/malformed", test_malformed);
	g_test_add_func("/shapes/limits", test_limits);
	g_test_add_func("/shapes/damaged-labels", test_damaged_labels);
	g_test_add_func("/shapes/failure-is-reported", test_failure_is_reported);
	return g_test_run();
}
