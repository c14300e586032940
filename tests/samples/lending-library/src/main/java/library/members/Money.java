package library.members;

/** An amount that is never negative. */
public record Money(int cents) {
    public static final Money ZERO = new Money(0);

    public Money {
        if (cents < 0) {
            throw new IllegalArgumentException("An amount cannot be negative");
        }
    }

    public Money plus(Money other) {
        return new Money(Math.addExact(cents, other.cents));
    }

    public Money minus(Money other) {
        return new Money(cents - other.cents);
    }

    public boolean exceeds(Money other) {
        return cents > other.cents;
    }

    @Override
    public String toString() {
        return cents / 100 + (cents % 100 < 10 ? ".0" : ".") + cents % 100;
    }
}
