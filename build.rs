//! Rebuilds the crate when a file that it embeds changes.

fn main() {
    for folder in
        ["conformance", "fixtures/doctor", "fixtures/init", "fixtures/manifests", "fixtures/worlds"]
    {
        println!("cargo::rerun-if-changed={folder}");
    }
}
