/** A and G use each other, so one of them has to be tested against a stub. */
public class A {
    private final G g = new G();

    public int low() {
        return 1;
    }

    public int high() {
        return 9;
    }

    public int total() {
        return g.sum(this);
    }
}
