import java.util.ArrayList;
import java.util.List;

/** Fills the heap, so that a worker's largest size can be measured. */
public class Hog {
    public static void main(String[] arguments) {
        List<long[]> kept = new ArrayList<>();
        while (true) {
            kept.add(new long[100]);
        }
    }
}
