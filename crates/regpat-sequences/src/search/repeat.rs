//! What many reads share although nobody built it into them: repeats, and abundant sequences.

use memchr::memmem::Finder;

use crate::model::{Background, Layout, is_solid};
use crate::search::pile::Pile;
use crate::search::scope::Scope;
use crate::search::seed::are_long;
use crate::search::trial::Trial;
use crate::search::walk::Ballot;
use crate::strand::reverse_complement;
use crate::tuning::{
    DIVERGED, JOINED_GAP, LEAST_READS, MANY_CONTEXTS, PRECISION, SEED_BITS, SOLID_BITS,
};

/// Whether the layout of `trial`, which this `share` of all reads have, is a piece of a genome.
pub(crate) fn is_repeat(trial: &Trial, share: f64) -> bool {
    let Trial { layout, background, .. } = trial;
    if !background.has_strands() || is_tail(trial) {
        return false;
    }
    // Its copies differ, which shows as errors, or as a block in shreds.
    let is_diverged = layout.errors > DIVERGED || (share < 0.5 && layout.blocks.len() > 3);
    let is_interspersed = layout.both_strands && is_diverged;
    let is_tandem = layout.blocks.iter().all(|block| is_periodic(block));
    let is_genomic = is_interspersed
        || if are_long(trial.reads) { share < 0.5 || is_tandem } else { share < 0.5 && is_tandem };
    let is_abundant = || goes_on(trial) || is_entered(trial) || is_overlay(layout, background);
    (is_genomic && floats(trial)) || (share < 0.5 && is_abundant())
}

/// Whether the layout is many scattered bases and no block: those on which two or three abundant
/// sequences happen to agree.
fn is_overlay(layout: &Layout, background: &Background) -> bool {
    const MANY: usize = 8;
    let blocks = layout.blocks.len();
    blocks > MANY && !is_solid(2 * layout.terminal_count() / blocks, background.size())
}

/// Whether the layout is a run of one base that lasts to the end of most of its reads, as poly-A does,
/// or the poly-G of a sequencer that has lost its signal. A genome's runs end where they will.
fn is_tail(trial: &Trial) -> bool {
    const END: usize = 8;
    let mut terminals = trial.layout.blocks.iter().flatten();
    let Some(base) = terminals.next().filter(|&base| terminals.all(|other| other == base)) else {
        return false;
    };
    let lasts = trial.members().filter(|member| {
        member.strand.iter().rev().take(END).filter(|&own| own == base).count() + 1 >= END
    });
    lasts.count() as f64 >= PRECISION * trial.members().len() as f64
}

/// Whether the layout lies near the start of some reads, and near the end of others.
pub(crate) fn floats(trial: &Trial) -> bool {
    let places = trial.members().filter(|member| member.alignment.lost == 0).filter_map(|member| {
        let mut spans = member.alignment.cells.iter().filter_map(|cell| cell.span());
        let (start, end) = (spans.clone().next()?.0, spans.next_back()?.1);
        let room = member.strand.len() - end.saturating_sub(start).min(JOINED_GAP);
        Some(if room > JOINED_GAP { start as f64 / room as f64 } else { 0.5 })
    });
    let is_common =
        |is: fn(&f64) -> bool| 10 * places.clone().filter(is).count() > trial.members().len();
    is_common(|&place| place < 0.25) && is_common(|&place| place > 0.5)
}

/// Whether `trial` can tell its reads from junk, also if the junk has a long memory. That is learnt
/// from the other reads, since it would take in any block of the reads that it was learnt from.
pub(crate) fn stands_out(trial: &Trial) -> bool {
    let Trial { layout, reads, background, mixture, .. } = trial;
    let bits = layout.terminal_count() as f64 * background.symbol_bits();
    // A symbol or two at a read's end may be a bias of the machine, or of where the read was cut.
    if trial.share() < PRECISION && bits < SOLID_BITS / 2.0 {
        return false;
    }
    let is_short = bits <= 2.0 * SEED_BITS;
    if mixture.precision(0) < PRECISION || !is_short || trial.share() > PRECISION {
        return mixture.precision(0) >= PRECISION;
    }
    let others = reads.iter().zip(&mixture.owners).filter(|(_, owner)| owner.is_none());
    let background =
        background.refit(&others.map(|(&read, _)| read).collect::<Vec<_>>(), MANY_CONTEXTS);
    let scope = Scope::new(background);
    let again = Trial::new(layout.clone(), reads, &scope);
    again.mixture.precision(0) >= PRECISION && again.worth() > trial.worth() / 3.0
}

/// Whether most of `block` says again what it said up to six bases before, like poly-A or (CA)n.
fn is_periodic(block: &[u8]) -> bool {
    (1..=(block.len() / 2).clamp(1, 6)).any(|period| {
        let changes = block.iter().zip(&block[period..]).filter(|(a, b)| a != b).count();
        4 * changes <= block.len()
    })
}

/// Whether the reads go on agreeing before the first block, for as long as they last. Then they are
/// windows on a longer sequence, while an adapter starts somewhere.
fn goes_on(trial: &Trial) -> bool {
    let (pile, background) = (Pile::new(trial), trial.background);
    const COLUMNS: usize = 12;
    let agreed = (1..=COLUMNS).filter(|&distance| {
        let mut ballot = Ballot::new(background);
        let symbols = pile.fillings(0).filter_map(|(_, lead)| lead.iter().nth_back(distance - 1));
        let voters = symbols.map(|&symbol| ballot.cast(symbol)).count();
        voters >= LEAST_READS && ballot.winner(|symbol| background.chance(&[symbol]), 0.0).is_some()
    });
    3 * agreed.count() >= 2 * COLUMNS
}

/// Whether many reads start inside the layout, as windows on a longer sequence do.
fn is_entered(trial: &Trial) -> bool {
    const WORD: usize = 9;
    let Trial { layout, reads, .. } = trial;
    let (mut end, mut holders, mut inside) = (0, 0, 0);
    for (index, block) in layout.blocks.iter().enumerate() {
        end += block.len() + if index > 0 { layout.gaps[index].low } else { 0 };
        let Some(word) = block.last_chunk::<WORD>().filter(|_| end >= 2 * WORD) else { continue };
        let mirror = reverse_complement(word);
        let (word, mirror) = (Finder::new(word), Finder::new(&mirror));
        for read in *reads {
            let reversed = || Some(read.len() - mirror.find(read).filter(|_| layout.both_strands)?);
            if let Some(at) = word.find(read).map(|at| at + WORD).or_else(reversed) {
                holders += 1;
                inside += usize::from(at + WORD / 2 < end);
            }
        }
    }
    8 * inside > holders
}

/// Whether the layout of `trial` is all but the whole of its reads, so that they are copies.
pub(crate) fn is_copy(trial: &Trial) -> bool {
    let is_filled = |cells: usize, length: usize| 20 * cells >= 17 * length;
    let filled = trial.members().filter(|member| {
        let cells = member.alignment.cells.iter().filter(|cell| cell.span().is_some());
        is_filled(cells.count(), member.strand.len())
    });
    2 * filled.count() > trial.members().len()
}
