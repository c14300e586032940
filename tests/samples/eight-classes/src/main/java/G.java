/** Closes two cycles: one straight back to A, and one through D. */
public class G {
    private final D d = new D();
    private final H h = new H();

    public int sum(A a) {
        return a.low() + a.high() + d.size() + h.offset();
    }

    public int nextLevel(E e) {
        return e.level() + F.step();
    }
}
