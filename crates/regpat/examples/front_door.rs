//! Learns one pattern from like lines, and the templates of mixed ones.

fn main() -> Result<(), regpat::LearnError> {
    let learned = regpat::learn(&["INV-2031-0007", "INV-2031-0412", "INV-2031-1130"])?;
    println!("{}", learned.pattern);

    let log = ["job 4 started", "job 17 started", "job 4 failed after 0.5 s"];
    for template in regpat::mine(log).templates() {
        println!("{} × {}", template.count, template.pattern);
    }
    Ok(())
}
