package library.lending;

import library.members.Money;

/** Decides what a late return costs. */
public interface FinePolicy {
    Money fineFor(Loan loan, int today);
}
