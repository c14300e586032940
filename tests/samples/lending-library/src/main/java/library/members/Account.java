package library.members;

/** What a member has been fined, and how much of it is settled. */
public final class Account {
    private Money charged = Money.ZERO;
    private Money paid = Money.ZERO;
    private Money waived = Money.ZERO;

    public Money owed() {
        return charged.minus(paid).minus(waived);
    }

    public Money paid() {
        return paid;
    }

    public void charge(Money fine) {
        charged = charged.plus(fine);
    }

    public void pay(Money amount) {
        if (amount.exceeds(owed())) {
            throw new IllegalArgumentException("Only " + owed() + " is owed");
        }
        paid = paid.plus(amount);
    }

    public void waiveDebt() {
        waived = waived.plus(owed());
    }
}
