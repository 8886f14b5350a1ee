//! Every integration test, in one binary so that it links once.

mod broken_agents;
mod command_line;
mod compatibility;
mod conformance;
mod dialects;
mod docs;
mod doctor;
mod explore;
mod faults;
mod files;
mod interruptions;
mod layout;
mod lessons;
mod one_shot;
mod own_tools;
mod pages;
mod reports;
mod serve;
mod sessions;
mod settling;
mod snapshots;
mod stdio_faults;
mod support;
mod traces;
mod tune;
mod upstream;
