//! Attribute mutation: another field of the same type, wherever one is read or written.

use super::MemberOperator;
use crate::catalogue::filters;

pub static OPERATOR: MemberOperator = MemberOperator {
    members: |class| &class.fields,
    is_declared: |_, _| true,
    filters: &[
        &filters::final_write::FILTER,
        &filters::early_write::FILTER,
        &filters::forward_reference::FILTER,
        &filters::unassigned_final::FILTER,
        &filters::constant_condition::FILTER,
        &filters::resource::FILTER,
        &filters::out_of_reach::FILTER,
        &filters::full_class::FILTER,
    ],
};
