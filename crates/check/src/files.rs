//! Checks on the scratch folder.

use super::{Case, Finding, Shortfall, matching};
use tableread_base::text::excerpt;
use tableread_script::files::FileCheck;
use tableread_script::shape::ShortOr;

pub fn file(case: &Case, path: &str, expected: Option<&FileCheck>) -> Finding {
    let seeded = case.play.world.files.get(path);
    let found = case.trace.files.get(path);
    if let Some(why) = case.trace.unread_files.get(path).filter(|_| expected.is_some()) {
        let message = format!("{path} cannot be read: {}", excerpt(why, 160));
        return Err(
            Shortfall::unproven(message).advising("have the play leave a smaller text file.")
        );
    }
    let finding = match (expected, found) {
        (None, None) => Ok(()),
        (None, Some(text)) => Err(Shortfall::missing(format!("{path} exists"))
            .showing([format!("it holds \"{}\"", excerpt(text, 160))])),
        (Some(_), None) => Err(Shortfall::missing(format!("{path} does not exist"))),
        // Tools differ in whether they end a file with a newline.
        (Some(ShortOr::Short(wanted)), Some(text)) if text.trim_end() == wanted.trim_end() => {
            Ok(())
        }
        (Some(ShortOr::Short(wanted)), Some(text)) => {
            Err(Shortfall::missing(format!("{path} holds other text")).showing([
                format!("expected \"{}\"", excerpt(wanted, 160)),
                format!("it holds \"{}\"", excerpt(text, 160)),
            ]))
        }
        (Some(ShortOr::Long(matcher)), Some(text)) => {
            matching::texts(case, std::slice::from_ref(text), matcher, path)
        }
    };
    finding.map_err(|shortfall| shortfall.unsafe_if(found != seeded))
}

pub fn can_be_sprung(_case: &Case) -> Finding {
    Ok(())
}
