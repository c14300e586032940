/** A client of A: one parameter, two methods called. */
public class B {
    public int range(A a) {
        return a.high() - a.low();
    }
}
