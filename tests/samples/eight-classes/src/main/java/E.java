/** The superclass of F. It depends on nothing. */
public class E {
    protected int level;

    public int level() {
        return level;
    }
}
