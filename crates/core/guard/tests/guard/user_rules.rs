//! The user's own deny and ask patterns.

use tenter_guard::{AskRules, Doubt, Severity, Surroundings, approve, object};

use crate::scratch::Scratch;

#[test]
fn a_pattern_matches_every_spelling_and_no_mention() {
    let scratch = Scratch::new();
    let deny = ["terraform destroy", "docker rm -fv", "./deploy.sh"].map(String::from);
    let ask = ["kubectl delete * --all", "cargo test"].map(String::from);
    let around = Surroundings { deny: &deny, ask: &ask, ..scratch.around() };
    for (line, expected) in [
        ("terraform destroy", Some(Severity::Deny)),
        ("cd a && sudo /bin/terraform 'destroy' -auto-approve", Some(Severity::Deny)),
        ("terraform -chdir=a destroy", Some(Severity::Deny)),
        ("docker rm a -v -f", Some(Severity::Deny)),
        ("./deploy.sh now", Some(Severity::Deny)),
        ("sh -c 'kubectl delete pods -n a --all --wait'", Some(Severity::Ask)),
        ("terraform destroyer; terraform plan; docker rm -f a", None),
        ("kubectl delete pod a", None),
        ("echo terraform destroy", None),
    ] {
        assert_eq!(object(line, &around).map(|it| it.severity), expected, "{line}");
    }
    let approval = approve("cargo test", &around, &AskRules::default());
    assert!(matches!(approval, Err(Doubt::Objection(_))));
}
