import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Stream pipelines and lambdas. */
public class Streams {
    public static void main(String[] arguments) {
        List<Integer> numbers = IntStream.range(0, 2_000).boxed().toList();
        long sum = 0;
        for (int round = 0; round < 4_000; round++) {
            int divisor = 2 + round % 5;
            sum += numbers.stream().filter(n -> n % divisor == 0).mapToLong(n -> (long) n * n).sum();
            sum += numbers.stream().collect(Collectors.groupingBy(n -> n % divisor, Collectors.counting())).size();
            sum += numbers.stream().map(n -> n / divisor).distinct().count();
        }
        System.out.println(sum);
    }
}
