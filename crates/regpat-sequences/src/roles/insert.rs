//! Settles which stretch of a template is the insert.

use std::ops::Range;

use regpat_core::{Part, Pattern, Role, UsualLengths};

use crate::roles::Variable;
use crate::tuning::{
    BARCODE, LONG_READ, LONGEST_FLANK, LONGEST_PRIMER, LONGEST_TAGS, MOST_TAGS, STAGGER,
};

/// Makes sure that the `variables` with the role of insert are consecutive, and gives the blocks that
/// belong to the insert.
pub(super) fn settle(pattern: &Pattern, variables: &mut [Variable]) -> Range<usize> {
    let constants = pattern.constants();
    let blocks = |before: usize| constants[..before].iter().filter(|own| !own.is_empty()).count();
    let may_be = |variables: &[Variable]| -> Vec<usize> {
        (0..variables.len()).filter(|&at| variables[at].role() == Some(Role::Insert)).collect()
    };
    let adapter =
        may_be(variables).into_iter().find(|&at| ends_at_adapter(constants, variables, at));
    let end = adapter.map_or(constants.len(), |variable| variable + 1);
    if is_gene(&constants[..end], &variables[..end.min(variables.len())]) {
        // Where its primer ends cannot be told, so all is kept but tags that stand before it.
        let tags =
            usize::from(constants[0].is_empty() && variables[0].role() != Some(Role::Insert));
        variables[tags..].iter_mut().for_each(Variable::make_insert);
        return 0..blocks(constants.len());
    }
    for variable in variables.iter_mut().skip(end).filter(|own| own.lengths.high > own.lengths.low)
    {
        variable.parts = vec![Part::new(Some(Role::Spacer), None)];
    }
    // A candidate that is far shorter than another is a long barcode, or the rest of an adapter.
    let longest = may_be(variables).iter().map(|&at| variables[at].lengths.high).max();
    for at in may_be(variables) {
        if Some(4 * variables[at].lengths.high) < longest {
            variables[at].set_role(variables[at].recurs.then_some(Role::Barcode));
        }
    }
    let inserts = may_be(variables);
    let (Some(&first), Some(&last)) = (inserts.first(), inserts.last()) else { return 0..0 };
    variables[first + 1..=last].iter_mut().for_each(Variable::make_insert);
    if first < last { blocks(first + 1)..blocks(last + 1) } else { 0..0 }
}

/// Whether the variable `at` is an insert that reads run out of, into an adapter.
///
/// Such an insert has many lengths. What follows the adapter only fills the read up, so it is short
/// unless the adapter is long. Tags after a stagger look the same, but a long insert follows them.
fn ends_at_adapter(constants: &[Vec<u8>], variables: &[Variable], at: usize) -> bool {
    let UsualLengths { low, high, .. } = variables[at].lengths;
    let terminals: usize = constants[at + 1..].iter().map(Vec::len).sum();
    let later = &variables[at + 1..];
    let filling = later.iter().map(|variable| variable.lengths.median).max().unwrap_or(0);
    let spread = later.iter().map(|own| own.lengths.high - own.lengths.low).max().unwrap_or(0);
    let is_filled_up = spread <= 4 * (high - low) && terminals > LONGEST_FLANK * 3 / 4;
    let is_varied =
        high - low > if variables[at].recurs || terminals <= LONGEST_FLANK { 2 } else { STAGGER };
    terminals > 0 && is_varied && (filling <= high.max(LONGEST_TAGS) || is_filled_up)
}

/// Whether some of these constants are a gene's. They are if they are too long for a primer or a
/// linker, or lie among the variable regions of a gene.
fn is_gene(constants: &[Vec<u8>], variables: &[Variable]) -> bool {
    let longest = variables.iter().max_by_key(|variable| variable.lengths.median);
    let bases = longest.map_or(0, |variable| variable.lengths.median);
    let most = match longest.filter(|_| (LONGEST_TAGS..LONG_READ).contains(&bases)) {
        Some(amplicon) if amplicon.is_conserved => 0,
        Some(amplicon) if amplicon.recurs => LONGEST_PRIMER,
        _ => (2 * bases).clamp(LONGEST_TAGS, LONGEST_FLANK).max(bases / 5),
    };
    // Constants count together across the few bases in which a gene's variants differ.
    let mut length = 0;
    let is_too_long = constants.iter().enumerate().any(|(at, constant)| {
        let is_joined = at > 0 && variables[at - 1].lengths.high <= BARCODE / 4;
        length = constant.len() + if is_joined { length } else { 0 };
        length > most
    });
    is_too_long || variables.iter().filter(|variable| variable.lengths.high > 2).count() > MOST_TAGS
}

impl Variable {
    fn make_insert(&mut self) {
        self.parts = vec![Part::new(Some(Role::Insert), None)];
    }
}
