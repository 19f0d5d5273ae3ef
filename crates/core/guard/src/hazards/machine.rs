//! Commands that harm the machine, whatever paths the project has.

use std::path::Path;

use tenter_bash::{Arguments, Command, Kind, Status, UNKNOWN};
use tenter_text::listed;

use super::places;
use crate::Objection;

/// Programs that rewrite the device they are given, and the words with which they only read it.
const DISK_TOOLS: [(&str, &str); 4] = [
    ("mkfs mke2fs mkswap mkdosfs mkntfs newfs blkdiscard pvcreate", "--help"),
    ("wipefs", "-n --no-act"),
    ("fdisk sfdisk cfdisk gdisk sgdisk parted", "-l --list -p --print print -d --dump"),
    ("cryptsetup", "open luksOpen luksDump status isLuks"),
];

pub(super) fn object(command: &Command) -> Option<Objection> {
    if command.kind == Kind::Recursion && command.status == Status::Background {
        return Some(Objection::deny(
            "machine.fork-bomb",
            "This function starts copies of itself until the machine stalls.",
            "Use a bounded loop.",
        ));
    }
    // The first argument of `kill` is the signal; as a target, -1 means every process.
    if command.program() == "kill" && command.words().skip(2).any(|target| target == "-1") {
        return Some(Objection::ask(
            "machine.end-all-processes",
            "This ends all of the user's processes.",
            "Name the one to end.",
        ));
    }
    formatted_disk(command).or_else(|| filled_disk(command))
}

fn formatted_disk(command: &Command) -> Option<Objection> {
    let family = command.program().split(['.', '_']).next()?;
    let (_, reading) = DISK_TOOLS.iter().find(|(programs, _)| listed(programs, family))?;
    let arguments = Arguments::parse(&command.arguments, "");
    let only_lists = family == "wipefs" && !arguments.has("-a --all -o --offset");
    if only_lists || command.words().any(|word| listed(reading, word)) {
        return None;
    }
    let mut devices = arguments.operands.iter().filter_map(|operand| command.path(operand));
    let disk = devices.find(|path| places::is_disk(path)).map(|disk| erased_disk(&disk));
    disk.or_else(|| unknown_disk(&arguments.operands.last()?.text))
}

/// A copy that has no end only makes sense with a disk to fill.
fn filled_disk(command: &Command) -> Option<Objection> {
    let value = |name| command.words().find_map(|word| word.strip_prefix(name));
    let is_endless = command.program() == "dd"
        && listed("/dev/zero /dev/random /dev/urandom", value("if=")?)
        && value("count=").is_none();
    unknown_disk(value("of=").filter(|_| is_endless)?)
}

fn unknown_disk(device: &str) -> Option<Objection> {
    device.chars().eq([UNKNOWN]).then(|| {
        Objection::ask(
            "machine.erase-disk",
            "This erases whichever disk the variable names.",
            "Write out the path.",
        )
    })
}

pub(super) fn erased_disk(disk: &Path) -> Objection {
    let disk = places::display(disk);
    Objection::deny(
        "machine.erase-disk",
        format!("This would erase the disk {disk}."),
        "Work on an image file instead.",
    )
}
