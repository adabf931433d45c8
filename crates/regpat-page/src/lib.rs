//! What regpat's outputs share, so that a user's text stays text in a browser and in a spreadsheet.
//!
//! - [`page`] is the frame and the style of every HTML page. A page is one file, and loads nothing
//!   from elsewhere.
//! - [`disarmed`] keeps a cell of a CSV file from being run as a formula.
//!
//! ```
//! let page = regpat_page::page("1 < 2", "p { color: teal }", maud::html! { p { "It holds." } });
//! assert!(page.contains("<h1>1 &lt; 2</h1><p>It holds.</p>"));
//! ```

mod spreadsheet;

use maud::{DOCTYPE, Markup, PreEscaped, html};

pub use spreadsheet::{disarmed, disarmed_text};

/// Forbids a browser to fetch anything, whatever the page may hold.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// A whole page: `body` under the heading `title`, in the common style and then `style`.
pub fn page(title: &str, style: &'static str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) (PreEscaped(style)) }
            }
            body { h1 { (title) } (body) }
        }
    };
    page.into_string()
}
