/** Depends on nothing. */
public class H {
    public int offset() {
        return 5;
    }
}
