//! The `cardlab` command, run as a user would.

mod aivat;
#[cfg(unix)]
mod bots;
mod compare;
mod extend;
mod folders;
mod growth;
mod harness;
mod inspect;
#[cfg(unix)]
mod interruption;
#[cfg(unix)]
mod machine;
mod network;
mod own_games;
mod play;
mod reproduce;
#[cfg(unix)]
mod reuse;
mod review;
mod seating;
mod serve;
mod shards;
#[cfg(unix)]
mod slurm;
mod solve;
mod stored;
mod tournament;
mod training;
