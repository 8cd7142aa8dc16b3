//! Credentials stay out of the journal, also when a file that an earlier release imported returns.

use crate::export::exported;
use crate::support::sandbox::Sandbox;

const SECRET: &str = "Vq7xT2mLp9Zr4Kw8Hn3b";

#[test]
fn a_named_secret_never_reaches_the_disk_and_a_reference_stays() {
    let sandbox = Sandbox::offline();
    for line in ["DB_PASSWORD={}", "client_secret: {}", "setup --api-key {}"] {
        sandbox.run(&["save", &line.replace("{}", SECRET)]).ok();
    }
    let harmless = "Set DB_PASSWORD=${DB_PASSWORD}; api-key: tenant-1_api-key:ref";
    sandbox.run(&["save", harmless]).ok();
    assert!(sandbox.files_holding(SECRET).is_empty());
    assert!(exported(&sandbox).iter().any(|n| n["text"] == harmless));
}
