//! Prints the report, on a machine that has a standard output.

fn main() {
    print!("{}", same_bits::report());
}
