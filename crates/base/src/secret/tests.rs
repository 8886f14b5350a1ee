use rstest::rstest;

use super::*;
use crate::text::excerpt;

#[rstest]
#[case(&["--api-key=abcd1234efgh"], "--api-key=[secret]")]
#[case(&["--token", "abcd1234efgh", "run"], "--token [secret] run")]
#[case(&["--password", "two words"], "--password [secret]")]
#[case(&["--password=hunter"], "--password=[secret]")]
#[case(&["--password=$ecret;1"], "--password=[secret]")]
#[case(&["env", "PGPASSWORD=a1b2", "agent"], "env PGPASSWORD=[secret] agent")]
#[case(&["-c", "API_KEY=abcd1234 agent --secret 'x y z' go"], "-c API_KEY=[secret] agent --secret '[secret]' go")]
#[case(&["-H", "Authorization: Bearer abcd1234efgh"], "-H Authorization: Bearer [secret]")]
#[case(&[r#"--config={"apiKey":"abcd1234","n":1}"#], r#"--config={"apiKey":"[secret]","n":1}"#)]
#[case(&["mongodb://me:ab/cd@db/app"], "mongodb://me:[secret]@db/app")]
#[case(&["https://abcd1234efgh@host/x"], "https://[secret]@host/x")]
#[case(&["https://host/x?key=abcd1234&n=1"], "https://host/x?key=[secret]&n=1")]
#[case(&["-u", "me:a1b2c3"], "-u me:[secret]")]
#[case(&["Server=db;Pwd=a1b2c3;"], "Server=db;Pwd=[secret];")]
#[case(&["db://me:ab@cd@db/a@b"], "db://me:[secret]@db/a@b")]
#[case(&["-H", "Authorization: ApiKey abcd1234"], "-H Authorization: ApiKey [secret]")]
#[case(&["-H", "Cookie: a=b; session=abcd1234"], "-H Cookie: [secret]")]
#[case(&["-c", "DB_PASSWORD=ab,cd12 agent"], "-c DB_PASSWORD=[secret] agent")]
#[case(&["--api-keys", "-Xy9abcd1234efgh5678"], "--api-keys [secret]")]
#[case(&["--secret-value", "$3ABCD", "--token-b64", "YWJjZDEy"], "--secret-value [secret] --token-b64 [secret]")]
#[case(&["-k", "sk-abcd1234efgh"], "-k [secret]")]
fn a_credential_in_a_command_is_masked(#[case] words: &[&str], #[case] masked: &str) {
    let mut secrets = Secrets::default();
    secrets.add_credentials(words);
    assert_eq!(secrets.scrub(&words.join(" ")), masked);
}

#[rstest]
#[case(&["--max-tokens", "1000000000"])]
#[case(&["--auth-type", "openai-compatible"])]
#[case(&["--no-auth", "serve-forever"])]
#[case(&["--sort-key", "created_at", "--auth", "oauth2", "--stop-token", "<|im_end|>"])]
#[case(&["http://host:8080/@scope/name", "ssh://deployer@host"])]
#[case(&["--key", "Cargo.toml"])]
#[case(&["--token", "--verbose-output"])]
#[case(&["--api-key", "{{ model_url }}"])]
#[case(&["-c", "agent --token \"$AGENT_TOKEN\""])]
#[case(&["ssh://git@host/x", "sk_learn_agent.py"])]
#[case(&["-u", "1000:1000"])]
#[case(&["-c", r#"{"token":os.environ["X"]}"#])]
#[case(&["--prompt", "The key is under the doormat."])]
fn other_words_are_no_credentials(#[case] words: &[&str]) {
    let mut secrets = Secrets::default();
    secrets.add_credentials(words);
    assert!(secrets.is_empty(), "{}", secrets.scrub(&words.join(" ")));
}

#[rstest]
#[case("X", "some-value", "a some-valueb", "a [$X]b")]
#[case("X", "a1b2c3", r"a1b2c3, xa1b2c3, \na1b2c3", r"[$X], xa1b2c3, \n[$X]")]
#[case("DB_PW", "hunter", "hunter, hunters", "[$DB_PW], hunters")]
#[case("AUTO_PIN", "0", "--seed 0", "--seed 0")]
#[case("ASK_PASSWORD", "false", "false", "false")]
#[case("X", "a1b2c3 ", "(a1b2c3)", "([secret])")]
#[case("LEVEL", "debug", "debug", "debug")]
#[case("MAX_TOKENS", "5000", "794 of 5000", "794 of 5000")]
#[case("X", r#"a"b\c-long"#, r#"{"x":"a\"b\\c-long"}"#, r#"{"x":"[secret]"}"#)]
#[case("X", "pässwort😀", r"p\u00e4sswort\ud83d\ude00 p\xc3\xa4sswort😀!", "[secret] [secret]!")]
#[case("X", "ab/cd+ef g==", "?k=ab%2Fcd%2Bef+g%3D%3D&n=1", "?k=[secret]&n=1")]
#[case("X", "it's <long>", r"it\'s &lt;long&gt;", "[secret]")]
#[case("X", "db://me:ab%40cd@db", "as ab@cd", "as [secret]")]
#[case("MY_KEY", "first-key-1,second-key-2", "try second-key-2", "try [secret]")]
#[case("X", "first line\nsecond line", "| second line |", "| [secret] |")]
#[case("X", "postgres://me:word@db/app", "bad password word.", "bad password [secret].")]
fn a_variable_is_masked_unless_it_reads_like_a_setting(
    #[case] name: &str,
    #[case] value: &str,
    #[case] text: &str,
    #[case] masked: &str,
) {
    let mut secrets = Secrets::default();
    secrets.add_variable(name, value);
    assert_eq!(secrets.scrub(text), masked);
}

#[test]
fn what_a_cut_leaves_of_a_secret_is_masked() {
    let mut secrets = Secrets::default();
    secrets.add_variable("X", "abcdéfghijklmnop");
    let cut = excerpt("use abcdéfghijklmnop", 14);
    assert_eq!(secrets.scrub(&cut), "use [secret]... (20 characters)");
    assert_eq!(secrets.scrub("...ghijklmnop, abcdéfg…"), "...[secret], [secret]…");
    assert_eq!(secrets.scrub("ghijklmnop is not abcdéfg"), "ghijklmnop is not abcdéfg");
}

#[test]
fn secrets_that_overlap_leave_nothing_between_them() {
    let mut secrets = Secrets::default();
    secrets.add_variable("A", "abcdefgh-123");
    secrets.add_variable("B", "123-ijklmnop");
    assert_eq!(secrets.scrub("<abcdefgh-123-ijklmnop>"), "<[secret]>");
}

#[test]
fn a_setting_with_a_credentials_name_is_masked_whole() {
    let mut secrets = Secrets::default();
    secrets.add_setting("DB_PASSWORD", "three plain words");
    secrets.add_setting("MODEL", "three other words");
    assert_eq!(
        secrets.scrub("three plain words, three other words"),
        "[secret], three other words"
    );
}

#[test]
fn keys_and_numbers_of_json_are_masked_too() {
    let mut secrets = Secrets::default();
    secrets.add_variable("X", "4242424242");
    let mut json = serde_json::json!({"4242424242": [4242424242_u64, 7]});
    secrets.scrub_json(&mut json, |_| false);
    assert_eq!(json, serde_json::json!({"[$X]": ["[$X]", 7]}));
}
