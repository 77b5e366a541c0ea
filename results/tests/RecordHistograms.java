// Records what Java's HdrHistogram makes of some samples, for histogram.c to match:
//   java -cp /usr/share/java/hdrhistogram.jar RecordHistograms.java > histograms.ini
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.Random;
import java.util.stream.LongStream;
import org.HdrHistogram.Histogram;

public class RecordHistograms {
    static final long HOUR = 3_600_000_000_000L;
    static final double[] PERCENTILES = {1, 25, 50, 90, 99, 99.9, 100};

    static void print(String name, int repeats, LongStream samples) {
        Histogram histogram = new Histogram(1, HOUR, 3);
        System.out.printf("%n[%s]%nrepeats=%d%nvalues=", name, repeats);
        for (long value : samples.toArray()) {
            histogram.recordValueWithCount(value, repeats);
            System.out.print(value + ";");
        }
        System.out.print("\npercentiles=");
        for (double percentile : PERCENTILES)
            System.out.print(percentile + ";" + histogram.getValueAtPercentile(percentile) + ";");
        ByteBuffer buffer = ByteBuffer.allocate(histogram.getNeededByteBufferCapacity());
        int length = histogram.encodeIntoCompressedByteBuffer(buffer);
        System.out.printf("%nmean=%s%nbase64=%s%n", histogram.getMean(),
                          Base64.getEncoder().encodeToString(Arrays.copyOf(buffer.array(), length)));
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        System.out.println("# Written by RecordHistograms.java.");
        print("one", 1, LongStream.of(12345));
        print("edges", 20000, LongStream.of(1, 3, 1023, 1024, 2047, 2048, 2050, 4095, 4096, HOUR));
        print("ranks", 1, LongStream.rangeClosed(1, 1000));
        print("wide", 3, random.doubles(200).mapToLong(u -> (long) Math.pow(HOUR, u)));
    }
}
