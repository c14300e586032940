/** A client of A: one field, a constructor and a method called. */
public class C {
    private final A a = new A();

    public int twice() {
        return 2 * a.total();
    }
}
