/* Which column goes under which. */
#include "tests/support/support.h"

#define BOTH "rowstack a.csv b.csv "
#define STOCK "sku,qty\nK7,4\n"

static void put_both(const char *a, const char *b)
{
    put_file("a.csv", a);
    put_file("b.csv", b);
}

TEST(names_match_whatever_their_order_case_spaces_or_form)
{
    put_both("sku,café\nK7,4\n", " CAFE\u0301 ,SKU\n9,M2\n");
    expect_quiet_output(BOTH, "sku,café\nK7,4\nM2,9\n");
    put_both(STOCK, "SKU,qty\nM2,9\n");
    expect_output(BOTH "--exact-names", "sku,qty,SKU\nK7,4,\n,9,M2\n");
}

TEST(the_exact_spelling_wins_where_a_file_has_both)
{
    put_both("id,ID\n1,2\n", "ID,id\n4,3\n");
    expect_quiet_output(BOTH, "id,ID\n1,2\n3,4\n");
    put_both("ID\n2\n", "id,ID\n3,4\n");
    expect_output(BOTH, "ID,id\n2,\n4,3\n");
}

TEST(maps_apply_at_once)
{
    put_both(STOCK, "sku,qty\n9,M2\n");
    expect_quiet_output(BOTH "--for b.csv --map sku=qty --map qty=sku", STOCK "M2,9\n");
    expect_quiet_output(BOTH "--for b.csv --map '#2=sku' --map '#1=qty'", STOCK "M2,9\n");
    expect_quiet_output("rowstack a.csv --map sku=item", "item,qty\nK7,4\n");
}

TEST(two_columns_of_an_input_cannot_share_an_output)
{
    put_both(STOCK, STOCK);
    expect_contains(expect_refusal(BOTH "--map qty=sku", "qty")->err, "sku");
    expect_refusal(BOTH "--map qty=x --map sku=X", "qty");
}

TEST(a_backslash_escapes_in_names)
{
    put_both("\"a,b\",c=d,#2,e\\f\n1,2,3,4\n", "");
    expect_quiet_output("rowstack a.csv --map 'c\\=d=x,y' --map '\\#2=z' --columns 'e\\\\f,z,x\\,y,a\\,b'",
                        "e\\f,z,\"x,y\",\"a,b\"\n4,3,2,1\n");
}

TEST(a_name_that_matches_nothing_gets_the_nearest)
{
    put_both(STOCK, "sku\nM2\n");
    static const char *const options[] = {"--map qtty=n",     "--drop qtty",        "--select qtty",
                                          "--columns qtty",   "--order qtty",       "--fill qtty=1",
                                          "--type qtty=text", "--distinct-on qtty", "--fill-label qtty"};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        g_autofree char *line = g_strconcat(BOTH, options[i], NULL);
        expect_contains(expect_refusal(line, "qtty")->err, "qty");
    }
    expect_contains(expect_refusal(BOTH "--fill-from qty=skuu", "skuu")->err, "\"sku\"");
}

TEST(columns_are_kept_chosen_and_ordered)
{
    put_both(STOCK, "bin,sku\nnorth,M2\n");
    expect_output(BOTH, "sku,qty,bin\nK7,4,\nM2,,north\n");
    expect_output(BOTH "--keep common", "sku\nK7\nM2\n");
    expect_output(BOTH "--columns BIN,sku", "bin,sku\n,K7\nnorth,M2\n");
    expect_output(BOTH "--order bin", "bin,sku,qty\n,K7,4\nnorth,M2,\n");
    expect_quiet_output(BOTH "--drop bin,qty", "sku\nK7\nM2\n");
    expect_output(BOTH "--for b.csv --select '#2'", STOCK "M2,\n");
    put_file("b.csv", "bin\nnorth\n");
    expect_refusal(BOTH "--keep common", "common");
}

TEST(fills_touch_only_inputs_that_lack_the_column)
{
    put_both("sku,bin\nK7,\n", "sku,shelf\nM2,top\n");
    expect_quiet_output(BOTH "--fill 'bin=a, b=c' --fill shelf=", "sku,bin,shelf\nK7,,\nM2,\"a, b=c\",top\n");
    expect_output(BOTH "--fill-from bin=shelf", "sku,bin,shelf\nK7,,\nM2,top,top\n");
    expect_quiet_output(BOTH "--fill-label bin --fill-missing none", "sku,bin,shelf\nK7,,none\nM2,b.csv,top\n");
}

TEST(a_mismatch_warns_refuses_or_passes)
{
    put_both(STOCK, "sku\nM2\n");
    expect_contains(expect_output(BOTH, STOCK "M2,\n")->err, "b.csv");
    expect_quiet_output(BOTH "--on-mismatch ignore", STOCK "M2,\n");
    assert_string_equal(expect_refusal(BOTH "--on-mismatch error", "qty")->out, "");
    expect_quiet_output(BOTH "--on-mismatch error --fill qty=0", STOCK "M2,0\n");
}

TEST(the_strict_union_looks_at_every_row)
{
    put_file("a.csv", "n\n1\n");
    run_shell("(echo n; seq 200000; echo many) > b.csv");
    assert_string_equal(expect_refusal(BOTH "--on-mismatch error", "b.csv")->out, "");
    expect_quiet_output(BOTH "--on-mismatch error --type n=text | tail -n 1", "many\n");
}

TEST(the_source_column_is_last_and_new)
{
    put_both(STOCK, "qty,sku\n9,M2\n");
    expect_quiet_output(BOTH "--source f --columns qty", "qty,f\n4,a.csv\n9,b.csv\n");
    expect_refusal(BOTH "--source QTY", "QTY");
}

TEST(a_suggestion_is_offered_and_merges_only_when_accepted)
{
    put_both("id,Last Update\n1,x\n", "id,Last_Update\n2,y\n");
    expect_contains(expect_output(BOTH, "id,Last Update,Last_Update\n1,x,\n2,,y\n")->err,
                    "--map 'Last_Update=Last Update'");
    expect_output(BOTH "--accept-suggestions", "id,Last Update\n1,x\n2,y\n");
    expect_output(BOTH "--accept-suggestions --keep common", "id,Last Update\n1,x\n2,y\n");
}

TEST(a_name_that_was_chosen_survives_a_merge)
{
    put_both("id,regoin\n1,N\n", "id,region\n2,S\n");
    expect_output(BOTH "--accept-suggestions --columns region", "region\nN\nS\n");
    expect_output("rowstack a.csv -o b.csv --mode append --accept-suggestions && cat b.csv", "id,region\n2,S\n1,N\n");
}

TEST(by_position_shows_the_pairing_and_needs_a_yes)
{
    put_both("name,city\nAna,Ely\n", "city,name\nBath,Bo\n");
    const Ran *ran = expect_refusal(BOTH "--by position", "--yes");
    assert_string_equal(ran->out, "");
    expect_contains(ran->err, "   #  a.csv  KIND  EXAMPLE       b.csv  KIND  EXAMPLE\n"
                              "!  1  name   text  Ana      <--  city   text  Bath     names cross\n"
                              "!  2  city   text  Ely      <--  name   text  Bo       names cross\n");
    expect_contains(expect_output(BOTH "--by position --yes", "name,city\nAna,Ely\nBath,Bo\n")->err, "cross");
}

TEST(by_position_asks_about_equal_headers_too)
{
    put_both(STOCK, "sku,qty\nM2,9\n");
    expect_contains(expect_refusal(BOTH "--by position", "b.csv would go under a.csv")->err, "M2");
}

TEST(by_position_refuses_other_counts_unless_padded)
{
    put_both(STOCK, "item,n,bin\nM2,9,north\n");
    expect_refusal(BOTH "--by position --yes", "--pad");
    expect_output(BOTH "--by position --yes --pad", "sku,qty,bin\nK7,4,\nM2,9,north\n");
}

TEST(by_position_refuses_other_kinds_unless_typed)
{
    put_both(STOCK, "item,key\nM2,k1\n");
    expect_contains(expect_refusal(BOTH "--by position --yes", "--type")->err, "<-/-");
    expect_output(BOTH "--by position --yes --type qty=text", STOCK "M2,k1\n");
    put_file("b.csv", "item,key\nM2,\n");
    expect_output(BOTH "--by position --yes", STOCK "M2,\n");
    put_file("b.csv", "item,key\nM2,02134\n");
    expect_output(BOTH "--by position --yes", STOCK "M2,02134\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(names_match_whatever_their_order_case_spaces_or_form),
        SCRATCH_TEST(the_exact_spelling_wins_where_a_file_has_both),
        SCRATCH_TEST(maps_apply_at_once),
        SCRATCH_TEST(two_columns_of_an_input_cannot_share_an_output),
        SCRATCH_TEST(a_backslash_escapes_in_names),
        SCRATCH_TEST(a_name_that_matches_nothing_gets_the_nearest),
        SCRATCH_TEST(columns_are_kept_chosen_and_ordered),
        SCRATCH_TEST(fills_touch_only_inputs_that_lack_the_column),
        SCRATCH_TEST(a_mismatch_warns_refuses_or_passes),
        SCRATCH_TEST(the_strict_union_looks_at_every_row),
        SCRATCH_TEST(the_source_column_is_last_and_new),
        SCRATCH_TEST(a_suggestion_is_offered_and_merges_only_when_accepted),
        SCRATCH_TEST(a_name_that_was_chosen_survives_a_merge),
        SCRATCH_TEST(by_position_shows_the_pairing_and_needs_a_yes),
        SCRATCH_TEST(by_position_asks_about_equal_headers_too),
        SCRATCH_TEST(by_position_refuses_other_counts_unless_padded),
        SCRATCH_TEST(by_position_refuses_other_kinds_unless_typed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
