//! Generic signatures (JVM specification, section 4.7.9.1), as partitions compare them and as people read them.

use jarlab_program::bytecode::Type;
use jarlab_program::classfile::signature::MethodType;
use jarlab_program::names::parent_of;

/// Gives each piece of a signature's types to `visit`: a class or a variable with its `L` or `T`, or one sign.
fn for_each_piece<'a>(mut rest: &'a str, mut visit: impl FnMut(&'a str)) {
    while let Some(first) = rest.chars().next() {
        let length = match first {
            'L' | 'T' | '.' => rest[1..]
                .find([';', '<', '.'])
                .map_or(rest.len(), |end| end + 1),
            _ => first.len_utf8(),
        };
        visit(&rest[..length]);
        rest = &rest[length..];
    }
}

/// A method's type parameters, each with its name and its bounds, and the rest of its signature.
fn type_parameters(signature: &str) -> (Vec<(&str, &str)>, &str) {
    let (head, tail) = signature.split_at(signature.find('(').unwrap_or(0));
    let mut rest = head
        .strip_prefix('<')
        .and_then(|it| it.strip_suffix('>'))
        .unwrap_or_default();
    let mut parameters = Vec::new();
    while let Some((name, bounds)) = rest.split_once(':') {
        let mut depth = 0;
        let last = bounds.char_indices().find(|&(at, sign)| {
            depth += i32::from(sign == '<') - i32::from(sign == '>');
            sign == ';' && depth == 0 && !bounds[at + 1..].starts_with(':')
        });
        let (own, others) = bounds.split_at(last.map_or(bounds.len(), |(at, _)| at + 1));
        parameters.push((name, own));
        rest = others;
    }
    (parameters, tail)
}

/// Without `throws`, and with a method's own type variables numbered, since their names do not matter.
pub fn canonical(signature: &str) -> String {
    let (parameters, rest) = type_parameters(signature);
    let mut text = String::new();
    let types = rest.split('^').next().unwrap_or(rest);
    for part in parameters.iter().map(|it| it.1).chain([types]) {
        for_each_piece(part, |piece| {
            match parameters
                .iter()
                .position(|it| piece.strip_prefix('T') == Some(it.0))
            {
                Some(number) => text += &format!("T{number}"),
                None => text += piece,
            }
        });
        text.push(' ');
    }
    text
}

pub fn has_variables(signature: &str) -> bool {
    let mut found = false;
    for_each_piece(signature, |piece| found |= piece.starts_with('T'));
    found
}

/// A type as a file of a package can write it without imports.
pub fn in_source(signature: &str, package: &str) -> String {
    spelled(signature, |class| {
        [package, "java/lang"].contains(&parent_of(class))
    })
}

/// As in source, without packages: `Map<String, int[]>`, or `(int, T) → void`.
pub fn readable(signature: &str) -> String {
    if !signature.contains('(') {
        return readable_type(signature);
    }
    let method = MethodType::parse(signature.as_bytes());
    let of_bytes = |bytes: &[u8]| readable_type(&String::from_utf8_lossy(bytes));
    let parameters: Vec<_> = method.parameters.iter().map(|it| of_bytes(it)).collect();
    let variables = type_parameters(signature)
        .0
        .into_iter()
        .map(|(name, bounds)| {
            let bounds = bounds
                .split(':')
                .filter(|it| !matches!(*it, "" | "Ljava/lang/Object;"));
            match bounds.map(readable_type).collect::<Vec<_>>().join(" & ") {
                bounds if bounds.is_empty() => name.to_owned(),
                bounds => format!("{name} extends {bounds}"),
            }
        });
    let variables = match variables.collect::<Vec<_>>().join(", ") {
        none if none.is_empty() => none,
        some => format!("<{some}> "),
    };
    format!(
        "{variables}({}) → {}",
        parameters.join(", "),
        of_bytes(method.result)
    )
}

fn readable_type(signature: &str) -> String {
    spelled(signature, |_| true)
}

/// `is_at_hand` says which classes go without their package.
fn spelled(signature: &str, is_at_hand: impl Fn(&str) -> bool) -> String {
    let mut text = String::new();
    // The dimensions of the type that is being read, and of each whose arguments it is among.
    let (mut dimensions, mut around) = (0, Vec::new());
    let mut follows_type = false;
    for_each_piece(signature, |piece| {
        if follows_type && piece != ">" {
            text += ", ";
        }
        follows_type = false;
        match piece {
            "[" => dimensions += 1,
            "+" => text += "? extends ",
            "-" => text += "? super ",
            "<" => {
                around.push(std::mem::take(&mut dimensions));
                text.push('<');
            }
            ">" => {
                dimensions = around.pop().unwrap_or(0);
                text.push('>');
            }
            _ if piece.starts_with('.') => text += piece,
            _ if piece.starts_with(['L', 'T']) => {
                let name = &piece[1..];
                let simple = name.rsplit('/').next().filter(|_| is_at_hand(name));
                text += &simple.unwrap_or(name).replace(['$', '/'], ".")
            }
            _ => {
                text += match piece {
                    ";" => "",
                    "*" => "?",
                    primitive => Type::of(primitive).keyword(),
                };
                text += &"[]".repeat(std::mem::take(&mut dimensions));
                follows_type = true;
            }
        }
    });
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn types_read_as_in_source() {
        assert_eq!(
            readable("[Ljava/util/Map$Entry<+[I*>;"),
            "Map.Entry<? extends int[], ?>[]"
        );
        assert_eq!(
            readable("<T:La/B;:LC<TT;>;U:Ljava/lang/Object;>(TT;[J)V^LE;"),
            "<T extends B & C<T>, U> (T, long[]) → void"
        );
    }

    #[test]
    fn only_the_names_of_a_methods_own_variables_and_its_throws_are_ignored() {
        assert_eq!(
            canonical("<T:LA;>(TT;)TT;^LE;"),
            canonical("<Long:LA;>(TLong;)TLong;")
        );
        assert_ne!(canonical("<T:LA;>(TT;)V"), canonical("<T:LA;:LB;>(TT;)V"));
        assert_ne!(canonical("(TK;)V"), canonical("(TV;)V"));
    }
}
