package library.catalogue;

/** One physical item: on the shelf, on loan, or set aside for a reservation. */
public final class Copy {
    private final Work work;
    private final String barcode;
    private boolean onLoan;
    private boolean setAside;

    Copy(Work work, String barcode) {
        this.work = work;
        this.barcode = barcode;
    }

    public Work work() {
        return work;
    }

    public String label() {
        return work.title() + " [" + barcode + "]";
    }

    public boolean isOnLoan() {
        return onLoan;
    }

    public boolean isOnShelf() {
        return !onLoan && !setAside;
    }

    public void lend() {
        onLoan = true;
        setAside = false;
    }

    public void setAside() {
        onLoan = false;
        setAside = true;
    }

    public void shelve() {
        onLoan = false;
        setAside = false;
    }
}
