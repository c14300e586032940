/** Two fields of one class make an aggregation. */
public class D {
    A first;
    A second;

    public int size() {
        return (first == null ? 0 : 1) + (second == null ? 0 : 1);
    }
}
