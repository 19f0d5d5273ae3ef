//! Commands that `ssh`, `docker exec` and the like run, and lines in PowerShell.

use tenter_guard::{Line, RuleSet, Shell, Surroundings, object};

use crate::scratch::Scratch;

fn assert_rules(shell: Shell, rules: &RuleSet, cases: &[(&str, &str)]) {
    let scratch = Scratch::new();
    for (text, expected) in cases {
        let objection = object(Line { text, shell }, &Surroundings { rules, ..scratch.around() });
        assert_eq!(objection.map(|it| it.rule).unwrap_or_default(), *expected, "{text}");
    }
}

#[test]
fn a_command_that_is_passed_on_is_judged_where_it_runs() {
    let cases = [
        (
            "ssh -i key -p 22 me@web 'cd /srv && docker compose down -v'",
            "containers.delete-volumes",
        ),
        ("ssh web -t sudo rm -rf /srv/app/uploads", "files.delete-elsewhere"),
        ("sshpass -p a ssh web 'rm /backups/shop.sql.gz'", "files.delete-elsewhere"),
        ("ssh web 'rm -rf ~'", "files.vital-folder"),
        ("ssh web git reset --hard", "git.discard-work"),
        ("ssh web <<'EOF'\ndropdb shop\nEOF", "databases.drop-database"),
        ("ssh web sudo bash -s <<< 'psql -c \"truncate a\"'", "databases.sql"),
        ("ssh a \"ssh b 'docker exec db redis-cli flushall'\"", "databases.redis"),
        ("docker exec -it -u postgres db psql -c 'DROP DATABASE shop'", "databases.sql"),
        ("echo 'drop table a' | docker compose -f a.yml exec -T db mysql", "databases.sql"),
        ("sudo docker-compose exec -T db psql <<< 'drop table a'", "databases.sql"),
        ("docker compose run --rm -e A=1 web rails db:drop", "frameworks.reset-database"),
        ("docker run --rm -v pg:/data alpine sh -c 'rm -rf /data/*'", "files.valued-folder"),
        ("docker run --rm postgres dropdb -h db shop", "databases.drop-database"),
        ("kubectl -n a exec db-0 -c b -- mongosh --eval 'db.a.drop()'", "databases.mongodb"),
        ("gcloud compute ssh web --command='rm -rf /srv/app'", "files.delete-elsewhere"),
        ("heroku run -a shop rake db:reset", "frameworks.reset-database"),
        ("npx dotenv -e .env -- prisma migrate reset", "frameworks.reset-database"),
        ("tenter check -- 'cargo test; git reset --hard'", "git.discard-work"),
        ("tenter check -- rm -rf *", "files.vital-folder"),
        ("cd src && tenter check -- rm lib.rs", "files.delete-only-copy"),
        ("tenter check -- echo 'a; git reset --hard'", ""),
        ("ssh web 'rm -rf /tmp/release /srv/app/node_modules; rm /run/app.pid; git pull'", ""),
        ("ssh web \"grep 'DROP TABLE' /var/log/syslog\"", ""),
        ("ssh web 'cat > a.sh' <<< 'rm -rf /'", ""),
        ("docker exec db echo 'a; rm -rf /'", ""),
        ("docker run --rm alpine rm -rf /etc", ""),
    ];
    assert_rules(Shell::Bash, &RuleSet::default(), &cases);
}

#[test]
fn configured_rules_reach_other_machines_and_allowances_do_not() {
    let allow = ["docker compose down", "ssh staging", "rm -rf docs"];
    let rules = RuleSet::new(&["make deploy"], &["make publish"]).allowing(&allow);
    let cases = [
        ("ssh web make deploy", "make deploy"),
        ("ssh staging make publish", "make publish"),
        ("docker compose down -v", ""),
        ("ssh web docker compose down -v", "containers.delete-volumes"),
        ("ssh staging docker volume rm a", ""),
        ("ssh staging rm -rf /", "files.vital-folder"),
        ("rm -rf docs src", "files.delete-only-copy"),
    ];
    assert_rules(Shell::Bash, &rules, &cases);
}

#[test]
fn too_much_to_follow_is_asked_about() {
    let nested = format!("{}true", "ssh a ".repeat(20));
    let many = "ssh a true; ".repeat(300);
    let long = format!("psql <<'EOF'\n{}\nEOF", "select 1;\n".repeat(110_000));
    let deep = format!("psql -c 'select {}; drop table a'", "(".repeat(50_000));
    let cases = [
        (&*nested, "line.unreadable"),
        (&many, "line.unreadable"),
        (&long, "line.unreadable"),
        (&deep, "databases.sql"),
    ];
    assert_rules(Shell::Bash, &RuleSet::default(), &cases);
}

#[test]
fn powershell_gets_the_same_verdicts() {
    let cases = [
        ("git reset --hard", "git.discard-work"),
        ("Remove-Item -Recurse -Force .\\src", "files.delete-only-copy"),
        ("Remove-Item -Recurse -Force $HOME", "files.vital-folder"),
        ("cd infra; terraform.exe destroy -auto-approve", "infrastructure.destroy"),
        ("npx.cmd prisma migrate reset", "frameworks.reset-database"),
        ("'DROP TABLE a' | psql", "databases.sql"),
        ("@'\nTRUNCATE a;\n'@ | docker exec -i db psql", "databases.sql"),
        ("Invoke-Sqlcmd -Query \"DROP DATABASE shop\"", "databases.sql"),
        ("Remove-AzResourceGroup -Name prod -Force", "azure.delete-resource"),
        ("Remove-AzResourceGroup -Name prod -WhatIf", ""),
        ("Remove-Item -Recurse -Force .\\target; Write-Host 'git reset --hard'", ""),
    ];
    assert_rules(Shell::PowerShell, &RuleSet::default(), &cases);
}
