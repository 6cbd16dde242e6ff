//! The arithmetic of `#if`. Whatever is not certain in every compiler has no value.

const PRECEDENCE: &[&[&str]] = &[
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

/// Whether a condition holds. Its macros are expanded, and names that are none stand as `0`.
pub(super) fn holds(tokens: &[&str]) -> Option<bool> {
    // Each level of the parser's recursion takes a token.
    const LONGEST: usize = 256;
    if tokens.len() > LONGEST {
        return None;
    }
    let has_unsigned = tokens.iter().any(|token| token.ends_with(['u', 'U']));
    let mut parser = Parser { tokens, has_unsigned };
    let value = parser.binary(0)?;
    parser.tokens.is_empty().then_some(value != 0)
}

/// Compilers count in 32 or 64 bits, so only what fits an `i32` is the same in all.
struct Parser<'a> {
    tokens: &'a [&'a str],
    /// Beside an unsigned number, compilers disagree on a negative one.
    has_unsigned: bool,
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> Option<&'a str> {
        let (first, rest) = self.tokens.split_first()?;
        self.tokens = rest;
        Some(first)
    }

    fn binary(&mut self, weakest: usize) -> Option<i32> {
        let mut left = self.unary()?;
        while let Some(&operator) = self.tokens.first() {
            let level = PRECEDENCE.iter().position(|operators| operators.contains(&operator));
            let Some(level) = level.filter(|level| *level >= weakest) else { break };
            self.next();
            let right = self.binary(level + 1)?;
            left = self.certain(apply(operator, left, right)?)?;
        }
        Some(left)
    }

    fn unary(&mut self) -> Option<i32> {
        let value = match self.next()? {
            "+" => self.unary()?,
            "-" => self.unary()?.checked_neg()?,
            "~" => !self.unary()?,
            "!" => (self.unary()? == 0).into(),
            "(" => self.binary(0).filter(|_| self.next() == Some(")"))?,
            token => literal(token)?,
        };
        self.certain(value)
    }

    fn certain(&self, value: i32) -> Option<i32> {
        (value >= 0 || !self.has_unsigned).then_some(value)
    }
}

fn literal(token: &str) -> Option<i32> {
    let digits = token.trim_end_matches(['u', 'U']).to_ascii_lowercase();
    match digits.strip_prefix("0x") {
        Some(hex) => i32::from_str_radix(hex, 16).ok(),
        None if digits.starts_with('0') => i32::from_str_radix(&digits, 8).ok(),
        None => digits.parse().ok(),
    }
}

fn apply(operator: &str, a: i32, b: i32) -> Option<i32> {
    match operator {
        "||" => Some((a != 0 || b != 0).into()),
        "&&" => Some((a != 0 && b != 0).into()),
        "|" => Some(a | b),
        "^" => Some(a ^ b),
        "&" => Some(a & b),
        "==" | "!=" => Some(((a == b) == (operator == "==")).into()),
        "<" | ">=" => Some(((a < b) == (operator == "<")).into()),
        ">" | "<=" => Some(((a > b) == (operator == ">")).into()),
        "<<" => a.checked_mul(2_i32.checked_pow(b.try_into().ok()?)?),
        ">>" => a.checked_shr(b.try_into().ok()?),
        "+" => a.checked_add(b),
        "-" => a.checked_sub(b),
        "*" => a.checked_mul(b),
        "/" => a.checked_div(b),
        "%" if a >= 0 && b > 0 => Some(a % b),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    fn holds(text: &str) -> Option<bool> {
        super::holds(&text.split(' ').collect::<Vec<_>>())
    }

    #[test]
    fn conditions_follow_c_and_doubtful_ones_have_no_value() {
        for text in ["1 + 2 * ( 3 - 5 ) == - 3", "( 1u << 4 | 010 ) == 0x18", "! 0 && 2 >= 2"] {
            assert_eq!(holds(text), Some(true), "{text}");
        }
        assert_eq!(holds("1 > 2 || ~ - 1"), Some(false));
        for text in ["1 / 0", "2147483647 + 1", "- 1 < 2u", "0xFFFFFFFF", "1 2", "N", "1 << 32"] {
            assert_eq!(holds(text), None, "{text}");
        }
    }
}
