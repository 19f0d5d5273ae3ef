//! The patterns of `commands.deny`, `commands.ask` and `commands.allow`.

use tenter_guard::{RuleSet, Severity, Surroundings, object, object_without_local_state};

use crate::scratch::Scratch;

const NONE: &[&str] = &[];

fn severity(line: &str, rules: &RuleSet) -> Option<Severity> {
    let scratch = Scratch::new();
    object(line, &Surroundings { rules, ..scratch.around() }).map(|it| it.severity)
}

/// Each pattern, the lines that it matches, and those that it does not.
const PATTERNS: &[(&str, &[&str], &[&str])] = &[
    (
        "terraform destroy",
        &[
            "cd a && sudo /bin/terraform 'destroy' -auto-approve",
            "terraform -chdir=a destroy",
            "terraform destroy --help",
        ],
        &["terraform destroyer", "terraform plan destroy", "echo terraform destroy"],
    ),
    ("docker rm -fv", &["docker rm a -v -f", "docker rm -vf a"], &["docker rm -f a"]),
    ("./deploy.sh", &["./deploy.sh now", "bash scripts/deploy.sh"], &["bash -n deploy.sh"]),
    (
        "kubectl delete * --all",
        &["sh -c 'kubectl delete pods -n a --all --wait'", "kubectl -n a delete --all pods"],
        &["kubectl delete pod a", "kubectl get pods --all"],
    ),
    (
        "prisma migrate reset",
        &[
            "pnpm prisma migrate reset",
            "pnpm --filter db exec prisma migrate reset",
            "yarn workspace db prisma migrate reset",
            "npx -y prisma@latest migrate reset",
            "bun run prisma migrate --schema a.prisma reset",
            "node node_modules/prisma/build/index.js migrate reset",
        ],
        &["pnpm prisma migrate dev --name reset", "pnpm add prisma migrate reset"],
    ),
    (
        "docker compose down -v",
        &["docker compose -f dev.yml down -v", "docker-compose down -v"],
        &["docker compose -fdev.yml down", "docker compose up -v"],
    ),
    ("docker-compose down", &["docker compose -p a down"], &["docker down"]),
    (
        "alembic downgrade",
        &["python3.12 -m alembic downgrade base", "uv run python -m alembic -c a.ini downgrade -1"],
        &["python -c alembic downgrade"],
    ),
    ("rails db:*", &["bundle exec rails db:seed", "bin/rails A=1 db:seed"], &["rails test db:a"]),
    (
        "kubectl apply --context prod",
        &["kubectl --context=prod apply -f a", "kubectl apply -f a --context prod"],
        &["kubectl apply --context dev -f a"],
    ),
    (
        "helm upgrade --kube-context=prod*",
        &["helm --kube-context prod-eu upgrade a b"],
        &["helm upgrade --kube-context=dev prod"],
    ),
    (
        "git push {-f,--force*}",
        &["git push origin a -uf", "git push --force-with-lease origin a"],
        &["git push -F", "git push --follow-tags"],
    ),
    ("aws <service> put-*", &["aws --region a ssm put-parameter"], &["aws s3 cp put-me s3://a"]),
    ("psql *prod*", &["psql -h db.prod.example.com", "psql --host=prod"], &["psql dev"]),
    ("*prod.example.com*", &["curl https://prod.example.com/a"], &["curl https://example.com"]),
    ("find * -exec rm {} *", &["find /tmp/a -exec rm {} +"], &["find /tmp/a -exec ls {} +"]),
    ("ENV=prod make", &["ENV=prod make up", "make up ENV=prod"], &["ENV=dev make up"]),
    ("rm", &["rm a"], &["pnpm rm a", "git rm a"]),
    (" ", &[], &["ls", "A=1"]),
];

#[test]
fn a_pattern_matches_every_spelling_and_no_mention() {
    for (pattern, matching, others) in PATTERNS {
        let rules = RuleSet::new(&[pattern], NONE);
        let is_denied = |line| {
            let objection = object_without_local_state(line, &rules);
            objection.is_some_and(|it| it.severity == Severity::Deny && it.rule == *pattern)
        };
        for line in *matching {
            assert!(is_denied(line), "{pattern}: {line}");
        }
        for line in *others {
            assert!(!is_denied(line), "{pattern}: {line}");
        }
    }
}

#[test]
fn a_denial_wins_over_a_question() {
    let rules = RuleSet::new(&["cargo publish"], &["cargo"]);
    assert_eq!(severity("cargo test", &rules), Some(Severity::Ask));
    assert_eq!(severity("cargo test && cargo publish", &rules), Some(Severity::Deny));
}

#[test]
fn allowing_silences_only_built_in_questions() {
    let allow = ["git reset", "rm -rf /", "sudo crontab -r", "machine.shut-down", "cargo *"];
    let rules = RuleSet::new(&["cargo publish"], &["cargo yank"]).allowing(&allow);
    for (line, expected) in [
        ("git reset --hard", None),
        ("sudo crontab -r", None),
        ("reboot", None),
        ("crontab -r", Some(Severity::Ask)),
        ("git reset --hard && git clean -f", Some(Severity::Ask)),
        ("rm -rf /", Some(Severity::Deny)),
        ("cargo yank", Some(Severity::Ask)),
        ("cargo publish", Some(Severity::Deny)),
    ] {
        assert_eq!(severity(line, &rules), expected, "{line}");
    }
}

#[test]
fn without_local_state_only_the_text_counts() {
    fn assert_shareable(_: &(impl Send + Sync)) {}
    let rules = RuleSet::default();
    assert_shareable(&rules);
    for (line, expected) in [
        ("rm -rf ~", Some("This would delete the home folder (`~`).")),
        ("rm -rf .git", Some("This would delete the repository's history (`./.git`).")),
        ("crontab -r", Some("This deletes every scheduled job.")),
        ("git reset --hard; git stash drop; git push -f; rm -rf * ../a photos", None),
    ] {
        let reason = object_without_local_state(line, &rules).map(|it| it.reason);
        assert_eq!(reason.as_deref(), expected, "{line}");
    }
}
