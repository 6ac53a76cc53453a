#include "core/secrets/secrets.h"

#include "core/secrets/keyed_digest.h"
#include "tests/unit/core_checks.h"

static void check(const char *command, enum quoting quoting, const char *expected)
{
    char *hidden = secrets_hide_in_command(command, quoting);
    char *again = secrets_hide_in_command(hidden, quoting);
    assert_string_equal(hidden, expected);
    assert_string_equal(again, expected);
    free(hidden);
    free(again);
}

TEST(secrets_are_hidden_and_the_rest_is_kept)
{
    static const char *const cases[][2] = {
        {"env A=1 'B=x y' ./p n=5", "env A=HIDDEN B=HIDDEN ./p n=5"},
        {"nice /usr/bin/env -i -u X A=1 OMP_NUM_THREADS=4 p",
         "nice /usr/bin/env -i -u X A=HIDDEN OMP_NUM_THREADS=4 p"},
        {"env -S 'A=1 p x=2'", "env -S 'A=HIDDEN p x=2'"},
        {"sh -c 'A=1 p n=5; B=\"x y\" q && export C=3 D=$(echo s t)'",
         "sh -c 'A=HIDDEN p n=5; B=HIDDEN q && export C=HIDDEN D=HIDDEN'"},
        {"bash -lc 'cd x\\x0aA=1 \\\\x0a B=2 p'",
         "bash -lc 'cd x\\x0aA=HIDDEN \\\\x0a B=HIDDEN p'"},
        {"sh -c 'if true; then A='\\''x y'\\'' p; fi'", "sh -c 'if true; then A=HIDDEN p; fi'"},
        {"sh -c 'sh -c \"p --token s\"'", "sh -c 'sh -c '\\''p --token HIDDEN'\\'''"},
        {"ssh h 'A=1 p'", "ssh h 'A=HIDDEN p'"},
        {"p --password=1 --api-key k -token t x",
         "p --password=HIDDEN --api-key HIDDEN -token HIDDEN x"},
        {"p '--secret=a b&c' --pass -dash-first", "p --secret=HIDDEN --pass HIDDEN"},
        {"java -Ddb.password=s -DauthToken=t -Dn=1",
         "java -Ddb.password=HIDDEN -DauthToken=HIDDEN -Dn=1"},
        {"p --token 123456 --credentials c", "p --token HIDDEN --credentials HIDDEN"},
        {"make DBPASS=s --set db.pwd=s --opt=key=s",
         "make DBPASS=HIDDEN --set db.pwd=HIDDEN --opt=key=HIDDEN"},
        {"p postgres://u:p@s/s@h/db redis://:s@h", "p postgres://u:HIDDEN@h/db redis://:HIDDEN@h"},
        {"p --url=https://t@h/x 'u:s@tcp(h)/db'",
         "p --url=https://HIDDEN@h/x 'u:HIDDEN@tcp(h)/db'"},
        {"p 'http://h:80/?a=1&access_token=s&b=2&sig=s'",
         "p 'http://h:80/?a=1&access_token=HIDDEN&b=2&sig=HIDDEN'"},
        {"curl -H 'Authorization: Bearer s' '--header=X-Api-Key: s' -u me:s",
         "curl -H 'Authorization: HIDDEN' '--header=X-Api-Key: HIDDEN' -u me:HIDDEN"},
        {"p '{\"user\": \"u\", \"password\": \"s t\"}'",
         "p '{\"user\": \"u\", \"password\": \"HIDDEN\"}'"},
        {"psql 'host=h password=s dbname=d' 'Uid=u;Pwd=s'",
         "psql 'host=h password=HIDDEN dbname=d' 'Uid=u;Pwd=HIDDEN'"},
        {"./load -uroot -pS3cret -p8080 -pthread", "./load -uroot -pHIDDEN -p8080 -pthread"},
        {"./solve -pSTRONG", "./solve -pSTRONG"},
        {"7z x -ps3 a.7z", "7z x -pHIDDEN a.7z"},
        {"mysql -ps3 -p db", "mysql -pHIDDEN -p db"},
        {"mpirun -x A=1 -genv B 2 --export=ALL,C=3 p",
         "mpirun -x A=HIDDEN -genv B HIDDEN --export=ALL,C=HIDDEN p"},
        {"pa-collect --launcher 'A=1 mpirun' '--before-pass=B=2 reset' --pass 3 p",
         "pa-collect --launcher 'A=HIDDEN mpirun' '--before-pass=B=HIDDEN reset' --pass 3 p"},
        {"sh -c 'A=cut sho", "sh -c 'A=HIDDEN sho'"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        check(cases[i][0], QUOTED_FOR_SHELL, cases[i][1]);
}

TEST(a_command_without_secrets_is_unchanged)
{
    const char *const commands[] = {
        "",
        "x264 --keyint 25 --pass 2 --bypass x",
        "sort --key=2 --key 3,3nr -u f",
        "llm --max-tokens 100 --tokenizer bpe --key-size=2048 --no-password in",
        "dd if=a of=b 'c d' '' 'it'\\''s'",
        "python3 -c 'x=1; print(x)'",
        "sh -c 'p  \"a b\" n=5 >out 2>&1 | q $(r s)'",
        "p http://h:8080/a@b?n=1 ssh://git@h/r git@h:r a:b --password --verbose",
        "env OMP_PLACES=cores MKL_NUM_THREADS=2 EMPTY= p",
        "docker run -u 1000:1000 i",
        "pa-collect --before-pass 'rm -f x' -e cpu/event=0x3c/ p",
    };
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        check(commands[i], QUOTED_FOR_SHELL, commands[i]);
}

TEST(words_that_lost_their_quotes)
{
    static const char *const cases[][2] = {
        {"env A=it's B=a;b ./p n=5", "env A=HIDDEN B=HIDDEN ./p n=5"},
        {"sh -c A=1 p; B=2 q", "sh -c A=HIDDEN p; B=HIDDEN q"},
        {"p --password two words -v in", "p --password HIDDEN HIDDEN -v in"},
        {"curl -H Authorization: Bearer s http://h",
         "curl -H Authorization: HIDDEN HIDDEN http://h"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        check(cases[i][0], NOT_QUOTED, cases[i][1]);
}

TEST(a_message_keeps_its_prose)
{
    char *hidden = secrets_hide_in_message("the program's pass: use --before-pass X, set A=b, see "
                                           "f?token=s then run: pa-collect env 'A=s t' p");
    assert_string_equal(hidden, "the program's pass: use --before-pass X, set A=b, see "
                                "f?token=HIDDEN then run: pa-collect env A=HIDDEN p");
    free(hidden);
}

/* The vectors of SipHash's authors: key and message are the bytes 0, 1, 2 and so on. */
TEST(the_digest_is_siphash_2_4)
{
    const uint8_t bytes[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    assert_int_equal(siphash(bytes, bytes, 0), 0x726fdb47dd0e0e31);
    assert_int_equal(siphash(bytes, bytes, 8), 0x93f5f5799a932462);
    assert_int_equal(siphash(bytes, bytes, 15), 0xa129ca6149be45e5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(secrets_are_hidden_and_the_rest_is_kept),
        cmocka_unit_test(a_command_without_secrets_is_unchanged),
        cmocka_unit_test(words_that_lost_their_quotes),
        cmocka_unit_test(a_message_keeps_its_prose),
        cmocka_unit_test(the_digest_is_siphash_2_4),
    };
    return cmocka_run_group_tests_name("secrets", tests, NULL, NULL);
}
