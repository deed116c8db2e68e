import java.io.BufferedReader;
import java.io.FileReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.ThreadMXBean;
import weka.classifiers.Classifier;
import weka.core.Instances;
import weka.core.Utils;

/** For each input line "train TAB test TAB class TAB options", prints fit s, predict s, accuracy, bytes, members. */
public class WekaTimes {
    static Instances read(String path) throws Exception {
        Instances data = new Instances(new BufferedReader(new FileReader(path)));
        data.setClassIndex(data.numAttributes() - 1);
        return data;
    }

    public static void main(String[] arguments) throws Exception {
        // The thread's own CPU time leaves out garbage collection and compilation, in WEKA's favour.
        ThreadMXBean clock = ManagementFactory.getThreadMXBean();
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = requests.readLine()) != null; ) {
            String[] parts = line.split("\t");
            Instances train = read(parts[0]), test = read(parts[1]);
            Classifier model = Classifier.forName(parts[2], Utils.splitOptions(parts[3]));
            System.gc();
            long before = memory.getHeapMemoryUsage().getUsed(), peak = 0;
            for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) pool.resetPeakUsage();
            long start = clock.getCurrentThreadCpuTime();
            model.buildClassifier(train);
            long fitted = clock.getCurrentThreadCpuTime();
            double right = 0;
            for (int row = 0; row < test.numInstances(); row++)
                if (model.classifyInstance(test.instance(row)) == test.instance(row).classValue()) right++;
            long done = clock.getCurrentThreadCpuTime();
            for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans())
                if (pool.getType() == MemoryType.HEAP) peak += pool.getPeakUsage().getUsed();
            // Boosting may stop early, and prints how many members it kept.
            String[] counted = model.toString().split("Number of performed Iterations: ");
            String members = !parts[2].contains("Boost") ? "50" : counted.length > 1 ? counted[1].trim() : "1";
            System.out.println((fitted - start) / 1e9 + " " + (done - fitted) / 1e9 + " "
                + right / test.numInstances() + " " + (peak - before) + " " + members);
        }
    }
}
