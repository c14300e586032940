import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Lists, hash maps and trees of boxed numbers. */
public class Collections {
    public static void main(String[] arguments) {
        long sum = 0;
        for (int round = 0; round < 80; round++) {
            Map<Integer, Integer> counts = new HashMap<>();
            TreeMap<Integer, Integer> sorted = new TreeMap<>();
            List<Integer> keys = new ArrayList<>();
            for (int i = 0; i < 40_000; i++) {
                int key = i * 7919 % 10_007;
                counts.merge(key, 1, Integer::sum);
                sorted.put(key, i);
                keys.add(key);
            }
            keys.sort(null);
            for (int key : keys) {
                sum += counts.get(key);
            }
            sum += sorted.firstEntry().getValue();
        }
        System.out.println(sum);
    }
}
