//! Where a long Java name can be broken or shortened.

/// `Loan.` `renew` `Twice(` `int, ` `long)`: it ends a piece after a dot, an opening bracket or another separator, and
/// before a hump.
pub fn pieces(name: &str) -> Vec<&str> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    for (before, (at, letter)) in name.chars().zip(name.char_indices().skip(1)) {
        let is_hump = before.is_lowercase() && letter.is_uppercase();
        if is_hump || letter.is_alphanumeric() && ".$#_/([< ".contains(before) {
            pieces.push(&name[start..at]);
            start = at;
        }
    }
    pieces.push(&name[start..]);
    pieces
}

/// The length in bytes of the whole [pieces] that both names start with.
pub fn shared_start(one: &str, other: &str) -> usize {
    let pairs = pieces(one).into_iter().zip(pieces(other));
    let shared = pairs.take_while(|(a, b)| a == b);
    shared.map(|it| it.0.len()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_breaks_at_dots_humps_and_brackets() {
        assert_eq!(
            pieces("Loan$Fee.zähltÜber(int, long)[2]").join("|"),
            "Loan$|Fee.|zählt|Über(|int, |long)[|2]"
        );
        assert_eq!(pieces(""), [""]);
    }

    #[test]
    fn two_sides_of_a_change_share_only_whole_pieces() {
        let longer = "of(long, long, long)";
        let shared = shared_start(longer, "of(long, long)");
        assert_eq!(longer.split_at(shared), ("of(long, ", "long, long)"));
        assert_eq!(shared_start("level", "limit"), 0);
    }
}
