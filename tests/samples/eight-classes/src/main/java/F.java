/** Extends E: touches one of its fields, and calls its constructor implicitly. */
public class F extends E {
    public static int step() {
        return 2;
    }

    public void raise() {
        super.level += step();
    }
}
