package library.catalogue;

/** Films go out for a week a disc, to members who are old enough. */
public final class Film extends Work {
    private final int discs;
    private final int minimumAge;

    public Film(String title, String subject, int discs, int minimumAge) {
        super(title, subject);
        this.discs = discs;
        this.minimumAge = minimumAge;
    }

    @Override
    public int loanDays() {
        return 7 * discs;
    }

    @Override
    public int dailyFineInCents() {
        return 50;
    }

    @Override
    public boolean isSuitableAt(int age) {
        return age >= minimumAge;
    }
}
