/* A later process can tell whether a commit happened. */
#include "run/run.h"
#include "target/target.h"
#include "tests/support/postgres.h"
#include "tests/targets/kinds.h"

typedef struct {
    RunObserver base;
    bool commits;
    char *evidence;
} Witness;

static bool keep_evidence(RunObserver *observer, const Plan *plan G_GNUC_UNUSED, const char *evidence,
                          Problems *problems)
{
    Witness *witness = (Witness *)observer;
    witness->evidence = g_strdup(evidence);
    return witness->commits || problems_fail(problems, NULL, "stopped");
}

static Recipe *append_recipe(const char *input)
{
    Recipe *recipe = recipe_new();
    recipe_add(recipe, (Setting){OPT_INPUTS, .value = input});
    recipe_add(recipe, (Setting){OPT_OUTPUT, .value = target_name()});
    recipe_add(recipe, (Setting){OPT_MODE, .value = "append"});
    return recipe;
}

static char *append(const char *rows, bool commits)
{
    put_file("a.csv", rows);
    g_autoptr(Recipe) recipe = append_recipe("a.csv");
    g_autoptr(Survey) survey = survey_new(recipe, NULL);
    Witness witness = {{.before_commit = keep_evidence}, commits};
    g_autoptr(Outcome) outcome = run_stack(recipe, survey, (RunOptions){.observer = &witness.base});
    assert_int_equal(outcome->status, commits ? RUN_DONE : RUN_FAILED);
    assert_non_null(witness.evidence);
    return witness.evidence;
}

static Landed ask(const char *evidence)
{
    g_autoptr(Problems) problems = problems_new();
    g_autoptr(Recipe) recipe = append_recipe("a.csv");
    g_autoptr(Destination) destination = destination_find(recipe, problems);
    return target_landed(destination, evidence, problems);
}

TEST(evidence_tells_a_commit_from_none)
{
    for (int round = 0; round < 2; round++) { /* to a missing target, then to one that exists */
        g_autofree char *stopped = append("sku\nK7\n", false);
        assert_int_equal(ask(stopped), LANDED_NO);
        g_autofree char *done = append("sku\nK7\n", true);
        assert_int_equal(ask(done), LANDED_YES);
    }
    assert_int_equal(ask("nonsense"), LANDED_UNKNOWN);
    expect_output("rowstack ${T%::t}", "sku\nK7\nK7\n");
}

TEST(later_writes_never_make_it_wrong)
{
    g_autofree char *done = append("sku\nK7\n", true);
    g_autofree char *stopped = append("sku\nM2\n", false);
    g_free(append("sku\nP5\n", true));
    const bool is_rewritten = target_is("o.xlsx") || target_is("o.parquet");
    assert_int_equal(ask(done), is_rewritten ? LANDED_UNKNOWN : LANDED_YES);
    assert_int_not_equal(ask(stopped), LANDED_YES);
}

int main(void)
{
    int failed = postgres_start(NULL) != 0;
    failed += FOR_EACH_TARGET(evidence_tells_a_commit_from_none);
    failed += FOR_EACH_TARGET(later_writes_never_make_it_wrong);
    return postgres_stop(NULL) != 0 || failed;
}
