package library.catalogue;

/** Long books go out for a week more than others. */
public final class Book extends Work {
    private static final int LONG_BOOK_PAGES = 600;

    private final int pages;

    public Book(String title, String subject, int pages) {
        super(title, subject);
        this.pages = pages;
    }

    @Override
    public int loanDays() {
        return pages >= LONG_BOOK_PAGES ? 28 : 21;
    }

    @Override
    public int dailyFineInCents() {
        return 20;
    }
}
