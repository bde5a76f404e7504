use std::{fs, path::Path};

use super::{manifest::MANIFEST, *};
use crate::{
    experiment::{Proposal, Typed},
    testing::for_each_json_corruption,
};

fn job(hands: u64, registry: &Registry) -> Job {
    let game = Typed::from(&"pishti");
    let agents = ["counter", "random"].iter().map(Typed::from).collect();
    let draft = Proposal { game, agents, hands: Some(Typed::from(&hands)), ..Proposal::default() };
    Job::new(draft.resolve(registry).unwrap().0, None, true, false)
}

fn play(
    job: &Job,
    folder: &Path,
    existing: Existing,
    context: &Context,
) -> crate::error::Result<Run> {
    execute(
        job,
        Path::new("."),
        &Destination {
            folder: folder.into(),
            existing,
            is_named_by_size: false,
            assurance: Assurance::default(),
        },
        context,
    )
}

#[test]
fn an_edited_manifest_is_an_error_and_never_a_panic() {
    let registry = &Registry::new();
    let folder = tempfile::tempdir().unwrap();
    let context = &Context { registry, threads: 1, halt: &Halt::new(), notify: &|_| {} };
    let folder = folder.path();
    let job = job(4, registry);
    play(&job, folder, Existing::Resume, context).unwrap();
    let mut refused = 0;
    for_each_json_corruption(&fs::read_to_string(folder.join(MANIFEST)).unwrap(), 600, |text| {
        fs::write(folder.join(MANIFEST), text).unwrap();
        let opened = play(&job, folder, Existing::Resume, context);
        assert!(!opened.as_ref().is_ok_and(|run| run.ending != Ending::AlreadyFinished), "{text}");
        refused +=
            usize::from(opened.is_err() | reproduce(folder, Some(1), false, context).is_err());
    });
    assert!((200..600).contains(&refused), "{refused}");
}

#[test]
fn a_file_that_appears_while_the_run_plays_is_kept() {
    let registry = &Registry::new();
    let folder = tempfile::tempdir().unwrap();
    let write = |notice: Notice| {
        if let Notice::Progress { .. } = notice {
            fs::write(folder.path().join("summary.csv"), "mine").unwrap();
        }
    };
    let context = &Context { registry, threads: 1, halt: &Halt::new(), notify: &write };
    play(&job(4, registry), folder.path(), Existing::Resume, context).unwrap();
    assert_eq!(fs::read_to_string(folder.path().join("replaced/summary.csv")).unwrap(), "mine");
}

#[test]
fn an_extension_that_is_stopped_goes_on_and_may_be_extended_again() {
    let registry = &Registry::new();
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let [whole, run] = folders.each_ref().map(|folder| folder.path());
    let context = &Context { registry, threads: 1, halt: &Halt::new(), notify: &|_| {} };
    let halt = &Halt::new();
    play(&job(12, registry), whole, Existing::Resume, context).unwrap();
    play(&job(4, registry), run, Existing::Resume, context).unwrap();
    let stop = |notice: Notice| {
        if let Notice::Progress { .. } = notice {
            halt.raise();
        }
    };
    let stopped = play(
        &job(8, registry),
        run,
        Existing::Extend,
        &Context { halt, notify: &stop, ..*context },
    )
    .unwrap();
    assert!(
        matches!(stopped.ending, Ending::Stopped { share_done: 0.5, .. })
            && !run.join("summary.csv").exists()
    );
    play(&job(12, registry), run, Existing::Extend, context).unwrap();
    for name in ["summary.csv", "games.csv", "tally.json"] {
        assert_eq!(fs::read(run.join(name)).unwrap(), fs::read(whole.join(name)).unwrap());
    }
}
