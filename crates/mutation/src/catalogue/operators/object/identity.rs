//! EOC: `a == b` for `a.equals(b)` and for `Objects.equals(a, b)`.

use jarlab_program::bytecode::descriptor::{MethodDescriptor, class_name, of_class};
use jarlab_program::bytecode::{
    Constant, Dispatch, Instruction as I, MemberReference, Splice, flags,
};

use crate::Operator;
use crate::catalogue::code::{AccessPath, ClassCode, Reference, Site, is_box, parameters};
use crate::catalogue::edit::{Change, Edit, EditPlace, NewConstants, Surgery};
use crate::catalogue::filters::overload::may_extend;
use crate::catalogue::source::Spelling;

const OF_TWO: &str = "(Ljava/lang/Object;Ljava/lang/Object;)Z";
/// Before it, an interface can have no method with code.
const JAVA_8: u16 = 52;

pub fn edit(code: &ClassCode, reference: &Reference) -> Option<Edit> {
    let (class, member, site) = (code.class, &reference.member, &reference.sites[0]);
    if &*member.name != "equals" || !matches!(site.route, AccessPath::Direct) {
        return None;
    }
    let has_receiver = code.method(site.method).use_at(site.at)?.has_receiver;
    let compares = match has_receiver {
        true => &*member.descriptor == "(Ljava/lang/Object;)Z",
        false => &*member.owner == "java/util/Objects" && &*member.descriptor == OF_TWO,
    };
    // javac may name `Object` as the method's owner.
    let is_unique = |name: &str| {
        name == "java/lang/Class" || code.classes.get(name).is_some_and(|it| it.has(flags::ENUM))
    };
    let is_identity_anyway = is_unique(&member.owner)
        || known_type(code, site, 1).is_some_and(|it| is_unique(class_name(&it)));
    // `==` would compare the numbers.
    let is_boxed = |depth| {
        let body = code.method(site.method);
        let maker = body.producer(site.at, depth).and_then(|it| body.use_at(it));
        maker.is_some_and(|it| is_box(&it.member.owner) && &*it.member.name == "valueOf")
    };
    if !compares
        || is_identity_anyway
        || (0..2).any(is_boxed)
        || code.is_compilers_own(site.method, site.at)
        || class.has(flags::INTERFACE) && class.major_version < JAVA_8
    {
        return None;
    }

    // A comparison branches, and so would need a stack map of all that lies around it.
    let test = MemberReference {
        owner: class.name.clone(),
        name: "$isSame".into(),
        descriptor: OF_TWO.into(),
    };
    let mut constants = NewConstants::of(class);
    let call = I::Invoke(
        Dispatch::Static,
        constants.add(Constant::Member(test.clone())),
    );
    let splices = reference.sites.iter().map(|site| {
        let (range, with) = (site.at..site.at + 1, vec![call.clone()]);
        (site.method, Splice { range, with })
    });
    let change = Change::splice(splices.collect(), Some(Surgery::AddIdentityTest(test)));
    let types = known_type(code, site, 1).zip(known_type(code, site, 0));
    let needs_cast = types.is_some_and(|(left, right)| {
        !may_extend(code.classes, &left, &right) && !may_extend(code.classes, &right, &left)
    });
    let spelling = Spelling::Identity(reference.clone(), needs_cast);
    Some(
        Edit::new(
            Operator::Eoc,
            EditPlace::of_reference(reference),
            ["equals", "=="],
            change,
            spelling,
        )
        .using(constants),
    )
}

/// The descriptor of an operand, where the code names it.
fn known_type(code: &ClassCode, site: &Site, depth: usize) -> Option<String> {
    let (body, method) = (code.method(site.method), &code.class.methods[site.method]);
    let made = body.producer(site.at, depth)?;
    match (body.instruction(made), body.use_at(made)) {
        (_, Some(used)) => used.member.descriptor.rsplit(')').next().map(str::to_owned),
        (I::Cast(index) | I::New(index), _) => Some(of_class(code.class.pool.class(*index).ok()?)),
        (I::Constant(index), _) => matches!(code.class.pool.get(*index), Constant::String(_))
            .then(|| of_class("java/lang/String")),
        (I::Load(_, 0), _) if !method.is_static() => Some(of_class(&code.class.name)),
        (&I::Load(_, local), _) => {
            let descriptor = MethodDescriptor::parse(&method.descriptor).ok()?;
            let first = u16::from(!method.is_static());
            let nth = parameters(&descriptor).position(|it| it.1 + first == local)?;
            Some(descriptor.parameters[nth].to_owned())
        }
        _ => None,
    }
}
