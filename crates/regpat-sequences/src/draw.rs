//! A template of reads, as a biologist writes it.

use regpat_core::{Pattern, Role, Template, UsualLengths};

use crate::segment::{Segment, joined, segments};

/// The blocks and slots that are shown at each end of a template that has too many.
const SHOWN: usize = 5;

/// The blocks of `template`, and each slot's lengths in braces: `{18} GTGGCC {8-10} ATCCAC`.
///
/// A range is from the 5th percentile to the 95th. A block of more than `longest` symbols is shown
/// by its ends, around `…`, and so is a template of more blocks than that. A slot that was not measured is `*`.
pub fn draw(template: &Template, longest: usize) -> String {
    let braced = |lengths| format!("{{{}}}", range(lengths));
    let slots = template.slots.iter().map(|slot| slot.lengths.map_or("*".into(), braced));
    let text = |symbols: &[u8]| Pattern::from_constants([symbols]).to_string();
    let blocks = template.constants().map(|block| {
        if block.len() <= longest {
            return text(block);
        }
        let kept = longest.saturating_sub(1).max(2);
        let last = (2 * kept).div_ceil(5);
        format!(
            "{}…{}",
            text(&block[..(kept - last).min(block.len())]),
            text(&block[block.len() - last..])
        )
    });
    let parts = blocks.zip(slots.chain([String::new()])).flat_map(|(block, slot)| [block, slot]);
    let mut parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
    if parts.len() / 2 > longest.max(SHOWN + 1) {
        let hidden = SHOWN..parts.len() - SHOWN;
        let blocks = parts[hidden.clone()].iter().filter(|part| !part.starts_with(['{', '*']));
        let words = format!("… {} more blocks …", blocks.count());
        parts.splice(hidden, [words]);
    }
    parts.join(" ")
}

/// Such as `8` or `8-11`.
pub(crate) fn range(UsualLengths { low, high, .. }: UsualLengths) -> String {
    if low == high { low.to_string() } else { format!("{low}-{high}") }
}

/// What the stretches of `template` are for: `barcode 16 (about 400 values), UMI 12, insert 50-60`.
/// None if no role is known.
pub fn draw_roles(template: &Template) -> Option<String> {
    let text = |segment: &Segment| {
        let name = match segment.role {
            Some(Role::Umi) => "UMI",
            role => role.map_or("unknown", Role::name),
        };
        // More than two digits would claim too much.
        let step = |count: u64| 10_u64.pow(count.max(10).ilog10() - 1);
        let rounded =
            segment.barcodes.map(|count| (count + step(count) / 2) / step(count) * step(count));
        let values = rounded.map(|count| format!(" (about {count} values)")).unwrap_or_default();
        format!("{name} {}{values}", range(segment.lengths))
    };
    let segments = segments(template);
    let is_known =
        segments.iter().any(|own| own.is_insert() || (own.block.is_empty() && own.role.is_some()));
    is_known.then(|| joined(&segments).iter().map(text).collect::<Vec<_>>().join(", "))
}
